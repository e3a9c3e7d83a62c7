import type { ManagedPod } from '../../managed-pod/managed-pod.ts';
import { nextBaselineOf, progressDeadlineOf, type ClassifiedPod, type Pods } from '../classify/classify.ts';
import type { PlanContext } from '../context/context.ts';
import type { Query, Wait } from '../context/observation.ts';
import type { Assignment } from '../pick/assignment.ts';
import { amendRecord, hasTarget, type PodAction, type PodChange } from './action.ts';
import { displayOf, type PlannedWrite } from './pod-patch.ts';
import { startPodUpdate } from './prepare.ts';
import { continuePodUpdate } from './transition.ts';

/**
 * How long an agent's hold or failure may take to show in Ready: its probe's failures, and kubelet's report. No
 * evidence can replace the wait, since a probe that did not fail in the end leaves no trace in the pod's status.
 */
const STALE_READINESS_MS = 5000;

export interface PodEviction {
  pod: ManagedPod;
  /**
   * The pod is out of service already: it was down, or the budget let us drain it. The API server may refuse even
   * that eviction, which would only keep the pod out for longer.
   */
  overridesBudget: boolean;
}

export interface PodWork {
  writes: PlannedWrite[];
  evictions: PodEviction[];
  queries: Query[];
  /** What the pods that this attempt is moving are waiting for. */
  moving: Wait[];
  /** What ails the other pods. */
  idle: Wait[];
}

/** @param canary the UID of the pod that is on trial */
export function updatePods(
  pods: readonly ClassifiedPod[],
  assignments: ReadonlyMap<string, Assignment>,
  canary: string | undefined,
  workloadOf: Pods['workloadOf'],
  context: PlanContext,
): PodWork {
  const work: PodWork = { writes: [], evictions: [], queries: [], moving: [], idle: [] };
  for (const pod of pods) {
    const assignment = assignments.get(pod.uid);
    const action = assignment
      ? startPodUpdate(pod, assignment, nextBaselineOf(pod, workloadOf(pod), context), context)
      : continuePodUpdate(pod, context);
    const isCanary = canary !== undefined && (pod.uid === canary || assignment?.replaces?.uid === canary);
    const change = finishChange(action.change, pod, isCanary, context);
    const display = displayOf(pod, change, context);
    if (change || display) work.writes.push({ pod, change, display });
    if (action.evict) work.evictions.push({ pod, overridesBudget: !pod.ready });
    if (action.query) work.queries.push(action.query);
    const wait = waitOf(pod, action, assignment !== undefined, context);
    if (wait) (assignment || isMoving(pod, context) ? work.moving : work.idle).push(wait);
  }
  return work;
}

/** Adds what every record carries. Only the canary's mark is worth a write of its own. */
function finishChange(
  planned: PodChange | undefined,
  pod: ClassifiedPod,
  isCanary: boolean,
  { now }: PlanContext,
): PodChange | undefined {
  const { target, record, ready, startupSeconds } = pod;
  const canary = (isCanary && pod.otherSets.length > 0) || undefined;
  const marksCanary = record && canary !== record.canary && hasTarget(pod);
  const change = planned ?? (marksCanary ? amendRecord(pod, { hold: pod.target.hold }) : undefined);
  if (!change) return undefined;

  const endsHold = target?.hold && !change.target.hold;
  const endsFailure = record?.error !== undefined && change.record.error === undefined;
  const settlesAt = ready && (endsHold || endsFailure) ? now + STALE_READINESS_MS : (record?.settlesAt ?? 0);
  return {
    ...change,
    record: { ...change.record, settlesAt: settlesAt > now ? settlesAt : undefined, startupSeconds, canary },
  };
}

function isMoving({ update, outcome, health }: ClassifiedPod, { attempt }: PlanContext): boolean {
  return update?.attempt === attempt && (outcome.kind === 'Undecided' || health === 'ready' || health === 'starting');
}

/** Any wait for one pod turns into a stall at its deadline. */
function waitOf(pod: ClassifiedPod, action: PodAction, isPicked: boolean, context: PlanContext): Wait | undefined {
  const refusal = isPicked ? context.refusals.get(pod.uid) : undefined;
  if (refusal !== undefined)
    return { reason: 'DisruptionBudget', message: `pod ${pod.name} may not be taken out of service: ${refusal}` };

  const isOnlyNoted = pod.availability === 'available' && !isPicked;
  const updating: Wait | undefined =
    action.change && !isOnlyNoted ? { reason: 'Progressing', message: `pod ${pod.name} is being updated` } : undefined;
  const wait = action.wait ?? updating;
  const isReplacement = !pod.target || pod.update?.replaces !== undefined;
  if (!wait || pod.unreachable === 'NodeLost' || (pod.unreachable === 'Unscheduled' && !isReplacement))
    return undefined;
  if (action.change || wait.stalled) return wait;
  const deadline = Math.max(progressDeadlineOf(pod, context), pod.outcome.kind === 'Undecided' ? pod.outcome.until : 0);
  if (context.now >= deadline) return { ...wait, reason: 'ProgressDeadlineExceeded', stalled: true };
  return {
    ...wait,
    until: wait.until !== undefined && wait.until > context.now ? Math.min(wait.until, deadline) : deadline,
  };
}
