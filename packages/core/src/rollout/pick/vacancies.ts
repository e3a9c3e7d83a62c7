// A vacancy is a place in a workload that is out of service or about to be, though none of the set's pods shows it. A
// StatefulSet or a DaemonSet makes a pod's replacement only once that has gone, and a stray takes no part in the rollout.
import type { Successor } from '@configmapset/api';
import type { ManagedPod } from '../../managed-pod/managed-pod.ts';
import { isLive } from '../../pod.ts';
import { describeWorkload } from '../../workloads/workload.ts';
import { countOf, type Group } from '../classify/groups.ts';
import { isNodeLost } from '../classify/health.ts';
import type { PlanContext } from '../context/context.ts';
import type { Wait } from '../context/observation.ts';
import { trackedWorkloadOf, type TrackedWorkload } from '../context/releases.ts';
import { KUBERNETES_LAG_MS, nextOf } from '../context/time.ts';
import { hasBypassedAdmission } from './strays.ts';

/** A pod that outlasts its grace period by this long is stuck, as behind a finalizer, and must not block the rollout. */
const OVERDUE_MS = 30_000;

/** One workload's. */
export interface Vacancies {
  tracked: TrackedWorkload;
  count: number;
  /** A pod that cannot finish terminating, and so cannot be replaced, before its node is back. It is not counted. */
  stranded: ManagedPod | undefined;
  wait: Wait;
}

/**
 * @param evicted the strays that this plan evicts
 * @param pending evicted pods that their groups count already
 */
export function findVacancies(
  evicted: readonly ManagedPod[],
  pending: readonly Successor[],
  context: PlanContext,
): Vacancies[] {
  const isStrayOut = (pod: ManagedPod): boolean =>
    pod.ready
      ? evicted.some(({ uid }) => uid === pod.uid)
      : context.adoption !== undefined && hasBypassedAdmission(pod);

  return [...Map.groupBy(context.pods, (pod) => trackedWorkloadOf(pod, context))].flatMap(([tracked, pods]) => {
    if (!tracked) return [];
    const live = pods.filter((pod) => isLive(pod.object) && !isLost(pod, context));
    const { count: replacing, until } = beingReplaced(tracked, pods, live, pending, context);
    const count = replacing + countOf(live, isStrayOut);
    const message = `${describeWorkload(tracked.workload)} has yet to replace a pod, which counts against maxUnavailable`;
    const stranded = findStranded(tracked, pods, context);
    return count > 0 || stranded
      ? { tracked, count, stranded, wait: { reason: 'AwaitingWorkload', message, until } }
      : [];
  });
}

/** A pod that is gone has no labels to tell its group by, so it counts in each group of its workload. */
export function vacanciesIn({ pods }: Group, all: readonly Vacancies[], context: PlanContext): Vacancies[] {
  return all.filter(({ tracked }) => pods.some((pod) => trackedWorkloadOf(pod, context) === tracked));
}

/** The pods that are terminating, that have just gone, or that the workload is about to delete or create. */
function beingReplaced(
  { workload }: TrackedWorkload,
  pods: readonly ManagedPod[],
  live: readonly ManagedPod[],
  pending: readonly Successor[],
  context: PlanContext,
): { count: number; until?: number } {
  const { now } = context;
  const { kind, replicas, createdReplicas = 0, minReadySeconds, obstacle, isRolledOut, metadata } = workload;
  if (kind === 'Deployment') return { count: 0 };
  const ours = new Set(pending.flatMap(({ owner, uid }) => (owner.uid === metadata.uid ? uid : [])));
  const overdueAts = pods
    .filter((pod) => !ours.has(pod.uid) && !isLost(pod, context))
    .map(({ object }) => Date.parse(object.metadata.deletionTimestamp ?? '') + OVERDUE_MS)
    .filter((at) => now < at);
  const known = new Set([...ours, ...pods.map(({ uid }) => uid)]);
  const gone = obstacle || mayLeavePodsOut(context) ? 0 : Math.max(0, createdReplicas - known.size);
  // Pods that are scaled away leave no place behind.
  const count = Math.min(overdueAts.length + gone, replicas - live.length - ours.size);
  if (count > 0) return { count, until: nextOf(overdueAts, now) };

  // The pod whose turning Ready lets us go on lets the workload go on too.
  const readyAt = live.reduce((last, pod) => Math.max(last, pod.readyAt), 0);
  const until = readyAt + minReadySeconds * 1000 + KUBERNETES_LAG_MS;
  const isAboutToAct = !isRolledOut && !obstacle && now < until && live.every(({ ready }) => ready);
  return isAboutToAct ? { count: 1, until } : { count: 0 };
}

function findStranded(
  { workload: { kind, replicas } }: TrackedWorkload,
  pods: readonly ManagedPod[],
  context: PlanContext,
): ManagedPod | undefined {
  if (kind === 'Deployment' || countOf(pods, ({ object }) => isLive(object)) >= replicas) return undefined;
  return pods.find((pod) => !isLive(pod.object) && isLost(pod, context));
}

function isLost({ object: { spec } }: ManagedPod, context: PlanContext): boolean {
  return spec?.nodeName !== undefined && isNodeLost(spec.nodeName, context);
}

/** Its selector matches the template, and yet may reject a label that a pod gets later, such as its ordinal. */
function mayLeavePodsOut({ set }: PlanContext): boolean {
  const expressions = set.spec.selector?.matchExpressions ?? [];
  return expressions.some(({ operator }) => operator === 'NotIn' || operator === 'DoesNotExist');
}
