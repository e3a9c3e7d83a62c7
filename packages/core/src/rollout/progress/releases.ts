// What the state of the rollout means for each workload: whether a release begins or is taken back, and what
// admission gives its new pods.
import type { ConfigMapSetStatus, ReleaseStatus, TemplateStatus, WorkloadStatus } from '@configmapset/api';
import { QUIET_MS } from '../../content/read-schedule.ts';
import { hasPartition, lastBatch, openBatch } from '../../limits.ts';
import type { ClassifiedPod } from '../classify/classify.ts';
import { bestHealthBefore } from '../classify/workloads.ts';
import type { PlanContext } from '../context/context.ts';
import {
  activeRelease,
  hasPresentTemplate,
  releaseFrom,
  trackedWorkloadOf,
  type TrackedWorkload,
  type TrackedWorkloads,
} from '../context/releases.ts';
import { iso } from '../context/time.ts';
import { awaitsPreflight, isCanaryDone, type RolloutState } from './state.ts';

export function advanceReleases(
  pods: readonly ClassifiedPod[],
  rollout: RolloutState,
  baking: ConfigMapSetStatus['baking'],
  context: PlanContext,
): TrackedWorkloads {
  if (context.tracked.size === 0) return context.tracked;
  const isBaking = baking !== undefined && context.now < Date.parse(baking.until);
  const podsOf = Map.groupBy(pods, (pod) => trackedWorkloadOf(pod, context));
  const advance = (tracked: TrackedWorkload): TrackedWorkload => {
    const { workload, status: before } = tracked;
    const own = podsOf.get(tracked) ?? [];
    const hasOldPods = workload.kind === 'Deployment' && own.some(({ side }) => side === 'Old');
    const status: WorkloadStatus = {
      ...before,
      ...nextRelease(tracked, rollout, { hasOldPods, isBaking }, context),
      failedAt: rollout.failure && (before.failedAt ?? iso(context.now)),
      health: (before.release ? undefined : bestHealthBefore(own, context)) ?? before.health,
    };
    return { workload, status: withAdmission({ workload, status }, rollout, hasOldPods, context) };
  };
  return new Map(context.tracked.entries().map(([key, tracked]) => [key, advance(tracked)]));
}

/**
 * From when the controller may begin a `Rollout`. Until then a template may yet come that the revision belongs to. The
 * window opens with the edit, which was left to settle before the attempt began.
 */
export function windowEndOf({ status }: TrackedWorkload, { strategy }: PlanContext): number {
  return Date.parse(status.attemptAt) - QUIET_MS + strategy.releaseWindowSeconds * 1000;
}

/** A new value for the template's annotation. With a time in it, content that returns makes a new template too. */
export function newStamp(revision: string, { now }: PlanContext): string {
  return `${revision} ${iso(now)}`;
}

/** Whether the pods behind the canary may start. */
export function mayFollowCanary(rollout: RolloutState, { strategy }: PlanContext): boolean {
  const { canary, failure } = rollout;
  return !failure && openBatch(strategy, rollout) >= 0 && (isCanaryDone(canary) || canary.downPodsFollow === true);
}

/** A failed release that the user began is theirs to undo, so its pods stay as they are, and it stays stalled. */
export function staysOnFailure(pod: ClassifiedPod, context: PlanContext): boolean {
  return pod.isPinned || (pod.side === 'New' && trackedWorkloadOf(pod, context)?.status.release?.by === 'User');
}

/** Whether the workload replaces the pod of its own accord, so that an eviction would only get in its way. */
export function isLeftToWorkload(pod: ClassifiedPod, { failure }: RolloutState, context: PlanContext): boolean {
  const tracked = trackedWorkloadOf(pod, context);
  if (!tracked || tracked.workload.obstacle) return false;
  const { workload, status } = tracked;
  if (failure && pod.side === 'New' && status.release?.by === 'Controller') return true;
  // A StatefulSet waits for a pod that is down, and every kind for one that has no target.
  const isWaitedFor = !pod.target || (workload.kind !== 'Deployment' && !pod.ready);
  return !hasPresentTemplate(pod, workload) && !isWaitedFor;
}

function nextRelease(
  tracked: TrackedWorkload,
  rollout: RolloutState,
  { hasOldPods, isBaking }: { hasOldPods: boolean; isBaking: boolean },
  context: PlanContext,
): Pick<WorkloadStatus, 'release' | 'pendingStamp'> {
  const { update, current, strategy } = context;
  const { template, pin } = tracked.workload;
  const { release, pendingStamp } = tracked.status;
  const none = { release: undefined, pendingStamp: undefined };
  if (!release) {
    if (!mayBegin(tracked, rollout, context)) return { release, pendingStamp };
    return { release: releaseFrom(template, 'Controller', update.id), pendingStamp: newStamp(update.id, context) };
  }
  if (release.revision === current.id) return { release: isBaking ? release : undefined, pendingStamp };

  const rollsBack = rollout.failure !== undefined && strategy.failurePolicy === 'Rollback';
  const restored = release.fromStamp ?? '';
  if (release.by === 'Controller' && (rollsBack || release.revision !== update.id))
    return template.stamp === release.fromStamp ? none : { release, pendingStamp: restored };
  // With no old pod behind the failed one, and the same containers, the last good revision is all that it needs.
  if (rollsBack && !hasOldPods && release.fromSpec === template.spec && !pin) return none;
  return { release, pendingStamp: pendingStamp === restored ? undefined : pendingStamp };
}

function mayBegin(tracked: TrackedWorkload, rollout: RolloutState, context: PlanContext): boolean {
  const { rollsOut, update, current, paused, strategy, contentPending, now } = context;
  if (!rollsOut || update.id === current.id || rollout.failure || paused || awaitsPreflight(rollout)) return false;
  const { template, isMarked, isObserved } = tracked.workload;
  // A Deployment hands its annotations down to its present ReplicaSet, from which an undo brings them back.
  const canBeUndone = template.stamp !== undefined || (isMarked && isObserved);
  const isQuiet = !contentPending || now >= windowEndOf(tracked, context) + strategy.releaseWindowSeconds * 1000;
  return canBeUndone && isQuiet && openBatch(strategy, rollout) >= 0 && now >= windowEndOf(tracked, context);
}

/** Notes the revision and the gates that admission gives each template's pods. */
function withAdmission(
  tracked: TrackedWorkload,
  rollout: RolloutState,
  hasOldPods: boolean,
  context: PlanContext,
): WorkloadStatus {
  const { adoption, rollsOut, update, current, currentIsLost, strategy, paused } = context;
  const { workload, status } = tracked;
  const active = activeRelease(tracked, context);
  const isHeldBack = paused || hasPartition(strategy) || lastBatch(strategy) > 0 || openBatch(strategy, rollout) < 0;
  const startsOnUpdate =
    active !== undefined && (rollsOut || !isHeldBack || (adoption !== undefined && workload.pin !== undefined));
  const hasSpread = rollout.failure && isCanaryDone(rollout.canary) && !hasOldPods;
  const isGated = startsOnUpdate && !mayFollowCanary(rollout, context) && !hasSpread;

  const present = (entry: TemplateStatus): TemplateStatus => ({
    ...entry,
    revision: (adoption ? undefined : workload.pin) ?? (active || currentIsLost ? update.id : current.id),
    pinned: workload.pin === undefined ? undefined : true,
    released: active ? update.id : entry.released,
  });
  const kept = (entry: TemplateStatus): TemplateStatus =>
    adoption?.lost.has(entry.revision) ? { ...entry, unproven: true } : entry;
  return {
    ...status,
    templates: status.templates.map((entry, index) => (index === 0 ? present(entry) : kept(entry))),
    release: status.release && {
      ...status.release,
      startsOnUpdate: startsOnUpdate || undefined,
      gates: isGated ? gatesFor(tracked, context) : undefined,
    },
  };
}

/**
 * A Ready canary makes its workload take the next old pod away. Where no new pod can stand in for that one, or it is the
 * last, the canary stays unready through its soak. A sole pod with no old one behind it would only be down for longer.
 */
function gatesFor({ workload }: TrackedWorkload, { strategy }: PlanContext): ReleaseStatus['gates'] {
  const { kind, replicas, surges, minAvailable } = workload;
  const needsTraffic = Boolean(strategy.rolloutPlan?.canaryMetric?.length);
  const guardsLastPod = minAvailable === 1 && !needsTraffic;
  const holdsReady = guardsLastPod || (kind !== 'Deployment' && (replicas > 1 || surges));
  return holdsReady ? ['Scheduling', 'Readiness'] : ['Scheduling'];
}
