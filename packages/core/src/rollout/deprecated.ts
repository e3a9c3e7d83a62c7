// The names and shapes that release 0.1.0 exported. Nothing in this workspace uses them.
import type { ConfigMapSetStatus } from '@configmapset/api';
import type { Pod } from '@configmapset/kube';
import { managedPodOf, type ManagedPod } from '../managed-pod/managed-pod.ts';
import type { PodUpdate } from '../managed-pod/record.ts';
import type { PlanEvent, Query, QueryResult, RolloutObservation } from './context/observation.ts';
import { planRollout } from './plan.ts';
import type { PodChange } from './update/action.ts';
import { podPatchOf, type PlannedWrite, type PodPatch } from './update/pod-patch.ts';

/** @deprecated Use `PodUpdate`. */
export type Move = PodUpdate;
/** @deprecated Use `Query`. */
export type Question = Query;
/** @deprecated Use `QueryResult`. */
export type Answer = QueryResult;
/** @deprecated Use `PlanEvent`. */
export type Notice = PlanEvent;

/** @deprecated Use `ManagedPod`. */
export interface Member extends ManagedPod {
  pod: Pod;
  move?: PodUpdate;
  otherMoves: PodUpdate[];
  heldByOthers: boolean;
}

/** @deprecated Use `RolloutObservation`. */
export interface Observation extends Omit<RolloutObservation, 'queryResults'> {
  answers: ReadonlyMap<string, QueryResult>;
}

/** @deprecated Use `PlannedWrite`. */
export interface PodWrite extends Pick<PlannedWrite, 'display'> {
  member: Member;
  change?: PodChange & { notice?: PlanEvent };
}

/** @deprecated Use `RolloutPlan`. */
export interface Plan {
  status: ConfigMapSetStatus;
  notices: PlanEvent[];
  writes: PodWrite[];
  evictions: Member[];
  questions: Query[];
  wantsLiveList: boolean;
  wakeAt?: number;
}

/** @deprecated Use `managedPodOf`. */
export function memberOf(pod: Pod, set: string, key: Uint8Array): Member {
  return asMember(managedPodOf(pod, set, key));
}

/** @deprecated Use `planRollout`. */
export function plan({ answers, ...observation }: Observation): Plan {
  const next = planRollout({ ...observation, queryResults: answers });
  return {
    status: next.status,
    notices: next.events,
    writes: next.writes.map(({ pod, change, display }) => ({
      member: asMember(pod),
      change: change && { ...change, notice: change.event },
      display,
    })),
    evictions: next.evictions.map(({ pod }) => asMember(pod)),
    questions: next.queries,
    wantsLiveList: next.needsLiveList,
    wakeAt: next.requeueAt,
  };
}

/** @deprecated Use `podPatchOf`. */
export function patchOf({ member, change, display }: PodWrite, set: string, key: Uint8Array): PodPatch {
  return podPatchOf({ pod: member, change, display }, set, key);
}

function asMember(pod: ManagedPod): Member {
  const { object, update, otherSets } = pod;
  const otherMoves = otherSets.flatMap((other) => other.update ?? []);
  return { ...pod, pod: object, move: update, otherMoves, heldByOthers: otherSets.some(({ holds }) => holds) };
}
