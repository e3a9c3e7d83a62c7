import { isDeepStrictEqual } from 'node:util';
import type { ConfigMapSetStatus } from '@configmapset/api';
import { effectOf, withoutProof } from '../../effect.ts';
import { withoutUndefined } from '../../json.ts';
import { hasPartition, lastBatch, openBatch, partitionQuota } from '../../limits.ts';
import type { ManagedPod } from '../../managed-pod/managed-pod.ts';
import { runsToCompletion } from '../../pod.ts';
import { countOf, hasUpdate, type Group } from '../classify/groups.ts';
import { hasNeverServed } from '../classify/health.ts';
import { medianStartup } from '../classify/workloads.ts';
import type { PlanContext } from '../context/context.ts';
import { iso } from '../context/time.ts';
import { isInService } from '../pick/strays.ts';
import { isCanaryDone, storedRollout } from '../progress/state.ts';
import { adoptionConditions } from './adoption.ts';
import { conditionsOf } from './conditions.ts';
import { injectionGap } from './coverage.ts';
import { isRollingBack, summarize, type Findings } from './summary.ts';

export function statusOf(
  findings: Findings,
  baking: ConfigMapSetStatus['baking'],
  context: PlanContext,
): ConfigMapSetStatus {
  const { pods, groups, rollout } = findings;
  const { set, update, current, strategy, adoption, window, now } = context;
  const { managed, uninjected, pinned } = pods;
  // A pod without an agent confirms its revision by turning Ready on it.
  const updated = managed.filter(
    (pod) => pod.confirmed && hasUpdate(pod, context) && (pod.agents || !hasNeverServed(pod)),
  );
  const workloads = Array.from(context.tracked.values(), ({ status }) => status);
  const lagging = adoption?.laggingSecrets(current.id) ?? [];
  const expected = ({ size }: Group): number => (update.id === current.id ? size : partitionQuota(strategy, size));
  const wasUntried =
    set.status?.currentRevision === current.id ? set.status.currentRevisionUntried : rollout.canary.state !== 'Passed';
  const isUntried =
    wasUntried && !managed.some(({ target, initialized }) => initialized && target?.revision === current.id);
  return {
    observedGeneration: set.metadata.generation,
    observedSources: observedSourcesOf(context.sourceVersions),
    currentRevision: current.id,
    currentCustomVersion: current.customVersion,
    updateRevision: update.id,
    updateCustomVersion: update.customVersion,
    startRevision: newPodsTakeUpdate(findings, context) ? update.id : current.id,
    provenEffect: adoption ? undefined : nextProvenEffect(context),
    currentRevisionUntried: isUntried || undefined,
    baking,
    startupSeconds: medianStartup(managed) ?? set.status?.startupSeconds,
    replicas: managed.length + pinned.length + uninjected.length,
    readyReplicas: countOf([...managed, ...pinned, ...uninjected], isInService),
    availableReplicas: countOf([...managed, ...pinned], ({ availability }) => availability === 'available'),
    updatedReplicas: updated.length,
    updatedReadyReplicas: countOf(updated, isInService),
    verifiedReplicas: countOf(updated, ({ confirmed }) => confirmed?.verified),
    expectedUpdatedReplicas: groups.reduce((sum, group) => sum + expected(group), 0),
    uninjectedReplicas: uninjected.length,
    unreachableReplicas: countOf(
      managed,
      ({ unreachable }) => unreachable === 'Unscheduled' || unreachable === 'NodeLost',
    ),
    rollingState: rollingStateOf(findings, context),
    nextWindow: !window.isOpen && window.changesAt ? iso(window.changesAt) : undefined,
    currentBatch: rollout.batch,
    rollout: storedRollout(rollout),
    selector: adoption && { ...(context.workloads?.[0]?.selector ?? set.status?.selector) },
    workloads: workloads.length > 0 ? workloads : undefined,
    hold: context.hold,
    fallback: context.fallback,
    jointSecrets: adoption?.jointSecrets.length ? adoption.jointSecrets : undefined,
    laggingSecrets: lagging.length > 0 ? lagging : undefined,
    conditions: [
      ...conditionsOf(set, summarize(findings, updated.length, context), injectionGap(pods, set), now),
      ...adoptionConditions(pods, lagging, context),
    ],
  };
}

export function observedSourcesOf(versions: Record<string, string> = {}): ConfigMapSetStatus['observedSources'] {
  return Object.keys(versions).length > 0 ? versions : undefined;
}

/** Without the fields that are undefined, so that it can be compared with what is stored. */
export function asStored(status: ConfigMapSetStatus): ConfigMapSetStatus {
  return withoutUndefined(status);
}

/** Whether the change is one that pod writes, the webhook or a waiting pipeline depend on. The rest may be merged. */
export function isSignificant(before: ConfigMapSetStatus | undefined, after: ConfigMapSetStatus): boolean {
  const gist = (status: ConfigMapSetStatus = {}): unknown => [
    [status.observedGeneration, status.observedSources, status.rollingState, status.rollout],
    [status.currentRevision, status.updateRevision, status.startRevision],
    [status.currentCustomVersion, status.updateCustomVersion],
    [
      status.provenEffect,
      status.currentRevisionUntried,
      status.baking,
      status.hold,
      status.fallback,
      status.jointSecrets,
    ],
    status.workloads?.map(({ health: _health, ...workload }) => workload),
    status.conditions?.map((condition) => condition.status),
  ];
  return !isDeepStrictEqual(gist(before), gist(after));
}

function newPodsTakeUpdate({ rollout }: Findings, { strategy, paused, currentIsLost }: PlanContext): boolean {
  const heldBack = paused || hasPartition(strategy) || openBatch(strategy, rollout) < lastBatch(strategy);
  return currentIsLost === true || (!heldBack && !rollout.failure && isCanaryDone(rollout.canary));
}

/** The spec's effect once a pod has taken the current revision with it. Until then, the one that was proven before. */
function nextProvenEffect({ set, current, pods }: PlanContext): ConfigMapSetStatus['provenEffect'] {
  const { effectPolicy } = set.spec;
  const specified = effectOf(effectPolicy);
  const before = set.status?.currentRevision === current.id ? set.status.provenEffect : undefined;
  if (isDeepStrictEqual(before, specified)) return before;
  const running = pods.filter((pod) => hasRun(pod, current.id));
  if (running.some(({ target, object }) => isDeepStrictEqual(target?.effect, effectOf(effectPolicy, object.spec))))
    return { ...specified };
  return before ?? (running.length > 0 ? { ...withoutProof(specified) } : undefined);
}

/** A Job's pod has no agent to ask, and starts only if its first target has worked. */
function hasRun({ target, confirmed, initialized, object }: ManagedPod, revision: string): boolean {
  return target?.revision === revision && (confirmed !== undefined || (initialized && runsToCompletion(object.spec)));
}

function rollingStateOf(findings: Findings, context: PlanContext): ConfigMapSetStatus['rollingState'] {
  const { failure, stage } = findings.rollout;
  if (failure) return isRollingBack(findings, context) ? 'rolloutFailing' : 'rolloutFailed';
  if (stage === 'Initializing') return 'initializing';
  if (stage === 'Finalizing') return 'finalising';
  return stage === 'Complete' ? 'rolloutSucceed' : 'rollingInBatches';
}
