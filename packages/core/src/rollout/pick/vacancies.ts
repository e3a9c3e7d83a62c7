// A vacancy is a place in a workload that is out of service, though none of the set's pods shows it. A StatefulSet or a
// DaemonSet makes a pod's replacement only once that has gone, and a stray takes no part in the rollout.
import type { Successor } from '@configmapset/api';
import type { ManagedPod } from '../../managed-pod/managed-pod.ts';
import { isLive } from '../../pod.ts';
import { describeWorkload } from '../../workloads/workload.ts';
import { countOf, type Group } from '../classify/groups.ts';
import { isNodeLost } from '../classify/health.ts';
import type { PlanContext } from '../context/context.ts';
import type { Wait } from '../context/observation.ts';
import { trackedWorkloadOf, type TrackedWorkload } from '../context/releases.ts';
import { hasBypassedAdmission } from './strays.ts';

/** Only of the workloads that have any. */
export type Vacancies = ReadonlyMap<TrackedWorkload, number>;

/**
 * @param evicted the strays that this plan evicts
 * @param pending evicted pods that their groups count already
 */
export function findVacancies(
  evicted: readonly ManagedPod[],
  pending: readonly Successor[],
  context: PlanContext,
): Vacancies {
  const vacancies = new Map<TrackedWorkload, number>();
  // As with any pod on a lost node, waiting for it would block the rollout.
  const isLost = ({ object: { spec } }: ManagedPod): boolean => !!spec?.nodeName && isNodeLost(spec.nodeName, context);
  const isOut = (pod: ManagedPod): boolean =>
    pod.ready
      ? evicted.some(({ uid }) => uid === pod.uid)
      : context.adoption !== undefined && hasBypassedAdmission(pod) && !isLost(pod);

  for (const [tracked, pods] of Map.groupBy(context.pods, (pod) => trackedWorkloadOf(pod, context))) {
    if (!tracked) continue;
    const { createdReplicas = 0, obstacle, metadata } = tracked.workload;
    const accounted =
      countOf(pods, (pod) => isLive(pod.object) || isLost(pod)) +
      countOf(pending, ({ owner }) => owner.uid === metadata.uid);
    // A workload that does not roll may keep old pods that the set does not select.
    const missing = obstacle ? 0 : Math.max(0, createdReplicas - accounted);
    const count = missing + countOf(pods, (pod) => isLive(pod.object) && isOut(pod));
    if (count > 0) vacancies.set(tracked, count);
  }
  return vacancies;
}

/** A pod that is gone has no labels to tell its group by, so it counts in each group of its workload. */
export function vacanciesIn({ pods }: Group, vacancies: Vacancies, context: PlanContext): number {
  const own = [...vacancies].filter(([tracked]) => pods.some((pod) => trackedWorkloadOf(pod, context) === tracked));
  return own.reduce((sum, [, count]) => sum + count, 0);
}

export function vacancyWaits(vacancies: Vacancies): Wait[] {
  return Array.from(vacancies.keys(), ({ workload }) => ({
    reason: 'AwaitingWorkload',
    message: `${describeWorkload(workload)} has yet to replace a pod, which counts against maxUnavailable`,
  }));
}
