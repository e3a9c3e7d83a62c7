// A stray is a pod on the wrong revision that neither an agent nor its workload will bring to the right one: it was
// admitted while no replica answered, or a revision has failed on it, or one of its copies is lost, or it blocks a
// StatefulSet, which waits for every pod to be Ready before it replaces any.
import { maxUnavailableOf } from '../../limits.ts';
import type { ManagedPod } from '../../managed-pod/managed-pod.ts';
import { listNames } from '../../pod.ts';
import { asksForInjection, autoValueOf } from '../../workloads/template.ts';
import { followsDownCanaryAt, type ClassifiedPod, type Pods } from '../classify/classify.ts';
import { countOf, hasUpdate } from '../classify/groups.ts';
import { nodeChangedAt } from '../classify/health.ts';
import type { PlanContext } from '../context/context.ts';
import type { Query, Wait } from '../context/observation.ts';
import {
  activeRelease,
  hasPresentTemplate,
  trackedWorkloadOf,
  type TrackedWorkload,
  type TrackedWorkloads,
} from '../context/releases.ts';
import { iso } from '../context/time.ts';
import { mayFollowCanary, newStamp, staysOnFailure } from '../progress/releases.ts';
import { canaryUID, isCanaryDone, type RolloutState } from '../progress/state.ts';
import { hasComeBack, hasReplacement, lacksCopy, mayComeBack, withoutRepeats } from './stray-back-off.ts';

export interface StrayPlan {
  evict: ManagedPod[];
  waits: Wait[];
  queries: Query[];
  needsLiveList: boolean;
  /** With what status must remember of this. */
  tracked: TrackedWorkloads;
}

export function isInService({ ready, gates }: ManagedPod): boolean {
  return ready && !gates.readiness;
}

export function replaceStrays(pods: Pods, rollout: RolloutState, context: PlanContext): StrayPlan {
  const tracked = new Map(context.tracked);
  const plan: StrayPlan = {
    evict: [...failedCanaries(pods.managed, rollout, context), ...stranded(pods.managed, rollout, context)],
    waits: [],
    queries: [],
    needsLiveList: false,
    tracked,
  };
  for (const [key, each] of context.tracked) {
    const { workload, status } = each;
    const isFrozen = rollout.failure && (status.release || context.strategy.failurePolicy === 'Pause');
    if (isFrozen || status.pendingStamp !== undefined) continue;
    const blockers = blocking(pods.managed, each, rollout, context);
    const unstartable = pods.managed.filter((pod) => lacksCopy(pod, context));
    const found = [...new Set([...misplaced(pods, each, rollout, context), ...blockers, ...unstartable])];
    if (found.length === 0 && hasReplacement(pods.managed, each, context))
      tracked.set(key, { workload, status: { ...status, replacedAt: undefined, repeats: undefined } });
    const { strays, waits } = withoutRepeats(found, each, context);
    plan.waits.push(...waits);
    if (strays.length === 0) continue;

    const message = `${listNames(strays.map(({ name }) => name))} must be replaced to get the right revision`;
    const admission = askAdmission(strays, context);
    if (admission.query) plan.queries.push(admission.query);
    if (admission.trouble) {
      plan.waits.push({ reason: 'AwaitingWorkload', message: `${message}, but ${admission.trouble}` });
      continue;
    }
    plan.needsLiveList ||= !context.live;
    plan.waits.push({ reason: 'Evicting', message });
    const { evict, pendingStamp } = chooseMeans(strays, pods, each, rollout, context);
    plan.evict.push(...evict);
    const replaced = pendingStamp ? strays : evict;
    const mayRepeat = replaced.some((pod) => mayComeBack(pod, each, context));
    const repeats = replaced.some((pod) => hasComeBack(pod, each, context))
      ? (status.repeats ?? 0) + 1
      : status.repeats;
    const names = [...(status.release?.unblocked ?? []), ...blockers.map(({ name }) => name)];
    const release = status.release && {
      ...status.release,
      unblocked: names.length > 0 ? [...new Set(names)] : undefined,
    };
    const replacedAt = mayRepeat ? iso(context.now) : status.replacedAt;
    tracked.set(key, { workload, status: { ...status, release, pendingStamp, replacedAt, repeats } });
  }
  return plan;
}

/** After an outage the leader is back before the webhook is, and a replacement would start on the originals again. */
function askAdmission(strays: readonly ManagedPod[], context: PlanContext): { query?: Query; trouble?: string } {
  const bypassed = strays.filter(hasBypassedAdmission);
  if (bypassed.length === 0) return {};
  const key = `admission/${bypassed.reduce((latest, { createdAt }) => Math.max(latest, createdAt), 0)}`;
  const result = context.queryResults.get(key);
  const detail = result?.kind === 'trouble' ? `: ${result.message}` : '';
  const trouble = result?.kind === 'agreed' ? undefined : `the API server has yet to reach the webhook${detail}`;
  return { query: { kind: 'admission', key, set: context.set }, trouble };
}

/** A failed canary that serves is taken out. Its replacement waits behind its gate, so the rollout stays stalled. */
function failedCanaries(pods: readonly ClassifiedPod[], rollout: RolloutState, context: PlanContext): ClassifiedPod[] {
  if (!rollout.failure || isCanaryDone(rollout.canary) || context.strategy.failurePolicy !== 'Rollback') return [];
  const hasOldPod = pods.some((pod) => pod.side === 'Old' && pod.ready);
  return pods.filter(
    (pod) => hasOldPod && hasUpdate(pod, context) && !pod.isPinned && staysOnFailure(pod, context) && isInService(pod),
  );
}

/**
 * A new pod on a lost node keeps its Deployment's place for a surge until Kubernetes evicts it, by default five
 * minutes later. In a release that the user began, only the canary is ours to replace.
 */
function stranded(pods: readonly ClassifiedPod[], rollout: RolloutState, context: PlanContext): ClassifiedPod[] {
  return pods.filter((pod) => {
    if (rollout.failure || pod.unreachable !== 'NodeLost' || pod.side !== 'New') return false;
    // One that was put on a node known to be lost tolerates that, and so would its replacement.
    if (pod.createdAt >= nodeChangedAt(pod, context)) return false;
    const tracked = trackedWorkloadOf(pod, context);
    if (tracked?.workload.kind !== 'Deployment') return false;
    const release = activeRelease(tracked, context);
    const isInTheWay = release?.by === 'Controller' && !tracked.workload.isRolledOut;
    return isInTheWay || (release !== undefined && !isCanaryDone(rollout.canary));
  });
}

/** It has opted in, which a pod from before the annotation has not, and yet it reads the originals. */
export function hasBypassedAdmission({ target, template, object }: ManagedPod): boolean {
  const { annotations } = object.metadata;
  return !target && template === undefined && (autoValueOf(annotations) !== undefined || asksForInjection(annotations));
}

/** The pods of the present template that have another revision than a new one would get. */
function misplaced(
  { managed, uninjected }: Pods,
  tracked: TrackedWorkload,
  rollout: RolloutState,
  context: PlanContext,
): ManagedPod[] {
  if (!context.adoption) return [];
  const { workload, status } = tracked;
  const isReleasing = activeRelease(tracked, context) !== undefined;
  const isWrong = (pod: ClassifiedPod): boolean => {
    if (pod.agents) return false;
    if (pod.target?.revision !== status.templates[0]?.revision)
      return isReleasing || pod.target?.revision !== context.current.id;
    // Its node was away during its trial, so it can never show anything.
    return isReleasing && !isCanaryDone(rollout.canary) && pod.outcome.kind === 'Unknown' && !pod.unreachable;
  };
  // One that has bypassed admission has no known template, and if it is down, its workload may never be rolled out.
  const isDownOnOriginals = (pod: ManagedPod): boolean => hasBypassedAdmission(pod) && !pod.ready;
  return [...uninjected, ...managed.filter(isWrong)].filter(
    (pod) => hasPresentTemplate(pod, workload) || isDownOnOriginals(pod),
  );
}

/** The pods of old templates that are down, and so keep a StatefulSet from going on. */
function blocking(
  pods: readonly ClassifiedPod[],
  tracked: TrackedWorkload,
  rollout: RolloutState,
  context: PlanContext,
): ClassifiedPod[] {
  const { workload } = tracked;
  if (workload.kind !== 'StatefulSet') return [];
  const own = pods.filter((pod) => trackedWorkloadOf(pod, context) === tracked);
  const old = own.filter((pod) => !hasPresentTemplate(pod, workload) && !isInService(pod));
  const isReleasing = activeRelease(tracked, context) !== undefined;
  // One with a gate belongs to a release that a later template has overtaken.
  const ours = old.filter(
    ({ agents, delivery, target, gates }) =>
      (!agents || (delivery && gates.scheduling)) && (target?.revision !== context.current.id || gates.scheduling),
  );
  if (ours.length > 0 || !isReleasing || workload.obstacle) return ours;

  // The update may be their fix. The StatefulSet brings its lowest ordinal back first.
  const down = old
    .filter((pod) => context.now >= followsDownCanaryAt(pod))
    .sort((a, b) => a.name.localeCompare(b.name, 'en', { numeric: true }));
  if (mayFollowCanary(rollout, context)) return down;
  return own.some(({ side }) => side === 'New') ? [] : down.slice(0, 1);
}

/** Pods that are down are evicted at once. Those that serve go within the budget, or by a rollout of the workload. */
function chooseMeans(
  strays: readonly ManagedPod[],
  { managed, uninjected }: Pods,
  tracked: TrackedWorkload,
  rollout: RolloutState,
  context: PlanContext,
): { evict: ManagedPod[]; pendingStamp?: string } {
  const { workload, status } = tracked;
  const serving = strays.filter(isInService);
  const awaitsCanary = activeRelease(tracked, context) !== undefined && !mayFollowCanary(rollout, context);
  // A Deployment starts the new pod first, which an eviction cannot.
  const isGentler = workload.surges && (workload.replicas === 1 || serving.some(({ target }) => target));
  // A new template would bring a second canary, so the trial that is under way ends first.
  const canary = canaryUID(rollout.canary);
  const isOnTrial = awaitsCanary && canary !== undefined && !strays.some(({ uid }) => uid === canary);
  if (serving.length > 0 && !workload.obstacle && !isOnTrial && (awaitsCanary || isGentler))
    return { evict: [], pendingStamp: newStamp(status.templates[0]?.revision ?? '', context) };

  const unavailable =
    workload.replicas - countOf([...managed, ...uninjected], (pod) => isInService(pod) && !pod.target?.hold);
  const room =
    awaitsCanary || workload.obstacle
      ? 0
      : maxUnavailableOf(context.strategy, workload.replicas) - Math.max(0, unavailable);
  return { evict: [...strays.filter((pod) => !isInService(pod)), ...serving.slice(0, Math.max(0, room))] };
}
