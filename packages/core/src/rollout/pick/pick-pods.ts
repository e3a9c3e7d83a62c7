import type { Successor } from '@configmapset/api';
import { hasPartition, lastAllowedBatch, lastBatch, openBatch, quotaOf } from '../../limits.ts';
import { statusOf } from '../../pod.ts';
import { isServing } from '../classify/availability.ts';
import { followsDownCanaryAt, needsNewTarget, type ClassifiedPod } from '../classify/classify.ts';
import { countOf, hasUpdate, type Group } from '../classify/groups.ts';
import type { Replacements } from '../classify/replacements.ts';
import type { PlanContext } from '../context/context.ts';
import type { Revision, Wait } from '../context/observation.ts';
import { isLeftToWorkload, staysOnFailure } from '../progress/releases.ts';
import {
  awaitsPreflight,
  canaryUID,
  findingsOf,
  isCanaryDone,
  type Canary,
  type RolloutState,
} from '../progress/state.ts';
import { assignmentOf, type Assignment } from './assignment.ts';
import { disruptionBudgets } from './disruption-budget.ts';
import { unavailableBudget, type UnavailableBudget } from './max-unavailable.ts';
import { inCanaryOrder, inUpdateOrder } from './order.ts';
import { waitForOtherSets } from './other-sets.ts';
import { priorityBarrier } from './priority.ts';
import { vacanciesIn, type Vacancies } from './vacancies.ts';

export interface Picks {
  /** By UID. A pod that is being prepared and is not picked again is put back into service. */
  assignments: Map<string, Assignment>;
  /** `Updating`, if a canary has been picked just now. */
  canary: Canary;
  waits: Wait[];
  /** Some pod would move if fewer of its group were unavailable. */
  isAtMaxUnavailable: boolean;
}

/** One group's pods that may need a new target, in order, and what its limits have left. */
interface Queue {
  pods: ClassifiedPod[];
  budget: UnavailableBudget;
  vacancies: Vacancies[];
  /** Places on the update that the partition and the batches have open now. */
  places: number;
  /** Those that they will have opened in the end, if the spec stays as it is. */
  finalPlaces: number;
  /** The pods that can run and lack the update. Those that cannot run get only the places that these leave over. */
  runnable: number;
  isOutranked: (pod: ClassifiedPod) => boolean;
}

/**
 * Picks the pods that move now. A pod moves if `desiredRevision` names a revision for it, and then `tryAssign` finds
 * no limit in its way.
 */
export function pickPods(
  groups: readonly Group[],
  rollout: RolloutState,
  { replaced }: Replacements,
  allVacancies: readonly Vacancies[],
  context: PlanContext,
): Picks {
  const { strategy, update, current } = context;
  const picks: Picks = { assignments: new Map(), canary: rollout.canary, waits: [], isAtMaxUnavailable: false };
  const rollingBack = rollout.failure !== undefined && strategy.failurePolicy === 'Rollback';
  const halted = rollout.failure !== undefined || context.paused;
  const goal = rollingBack ? current.id : update.id;
  const takeDisruption = disruptionBudgets(context);

  /** Whether the pod's turn for the update has come. */
  function mayTakeUpdate(pod: ClassifiedPod, queue: Queue): boolean {
    const { canary } = picks;
    const evicted = replaced.get(pod.uid);
    const isNew = !hasUpdate(pod, context);
    // The pod that it replaces had a place, and a pause does not take that away.
    const isPromised = evicted?.revision === update.id;
    if (rollout.failure || (context.paused && !isPromised)) return false;
    if (isNew && queue.places <= (pod.health === 'unreachable' && !isPromised ? queue.runnable : 0)) return false;
    if (isNew && !isPromised && queue.isOutranked(pod)) return false;
    // A pod that is starting has no health yet to compare with, and will have in a moment.
    if (isCanaryDone(canary))
      return pod.health !== 'starting' || pod.target?.revision !== current.id || pod.state.kind === 'Preparing';
    if (canaryUID(canary) === (evicted?.uid ?? pod.uid)) return true;
    const predecessor =
      evicted ?? (pod.target ? undefined : pod.otherSets.find(({ update }) => update?.replaces)?.update);
    const isDown = predecessor ? !predecessor.wasHealthy : context.now >= followsDownCanaryAt(pod);
    return canary.downPodsFollow === true && isDown;
  }

  /** Nothing where the pod stays as it is. */
  function desiredRevision(pod: ClassifiedPod, queue: Queue): Revision | undefined {
    const { target, state, health } = pod;
    const needsCurrent = target?.revision !== current.id || needsNewTarget(pod, context);
    if (rollout.failure && staysOnFailure(pod, context)) return undefined;
    if (rollingBack) return needsCurrent ? current : undefined;
    // Its workload is about to replace it, and its image may not suit the update.
    const mayKeepUpdate = hasUpdate(pod, context) && isCanaryDone(picks.canary);
    if (pod.side === 'Old') return needsCurrent && !mayKeepUpdate && !rollout.failure ? current : undefined;
    // It cannot start before its turn, so it needs none.
    if (pod.gates.scheduling && pod.side === 'New' && !rollout.failure) return update;
    if (update.id === current.id) return halted && target ? undefined : current;
    if (mayTakeUpdate(pod, queue)) return update;
    if (hasUpdate(pod, context)) return undefined;
    if (!target) {
      // Without a node it needs no files. With one it may be the canary, or take the place of a pod that another set evicted.
      const mayGetUpdate = isCanaryDone(picks.canary)
        ? pod.otherSets.length > 0 && queue.places > 0
        : picks.canary.state === 'Selecting';
      return mayGetUpdate && pod.unreachable === 'Unscheduled' && !halted ? undefined : current;
    }
    // A healthy pod on an abandoned revision waits there if its turn for the update will come. One that has been sent
    // back comes first in the order, and must not get that turn by it: it would be sent and recalled without end.
    const isSentBack =
      state.kind === 'Preparing' && state.update.attempt === context.attempt && state.update.to === current.id;
    const waitsItsTurn =
      queue.finalPlaces > 0 && !isSentBack && health === 'ready' && (pod.ready || state.kind === 'Preparing');
    // A closed window spares the pods that serve. One that an abandoned revision has left down returns.
    const isHeld = halted && (rollout.failure !== undefined || context.frozen || health === 'ready');
    return needsCurrent && !isHeld && !waitsItsTurn ? current : undefined;
  }

  function tryAssign(pod: ClassifiedPod, to: Revision, queue: Queue, asCanary = false): boolean {
    if (context.rollsOut && to.id !== current.id && pod.side !== 'New') return false;
    if (isBeingStopped(pod)) return false;
    if (!queue.budget.allows(pod, false)) return blockedByMaxUnavailable();
    const assignment = { ...assignmentOf(pod, to, rollingBack, context), replaces: replaced.get(pod.uid) };
    const { method, direct, disrupts } = assignment;
    if (pod.delivery && assignment.step.instead === 'Recreate' && isLeftToWorkload(pod, rollout, context)) return false;
    if (disrupts && servesUntilReplaced(pod)) return false;
    if (!queue.budget.allows(pod, disrupts)) return blockedByMaxUnavailable(queue.vacancies);
    const isOnItsWay = pod.state.kind === 'Preparing' && pod.state.update.to === to.id;
    const isUnproven = to.id !== current.id && !isOnItsWay && pod.state.kind !== 'NoTarget';
    const obstacle =
      (method.kind === 'Impossible' && !direct
        ? { reason: method.reason, message: method.message, stalled: true }
        : undefined) ??
      (isUnproven ? waitForOtherSets(pod, asCanary, context) : undefined) ??
      (disrupts ? (queue.budget.waitForLostNode(pod) ?? takeDisruption(pod)) : undefined);
    if (obstacle) {
      picks.waits.push(obstacle);
      return false;
    }
    picks.assignments.set(pod.uid, assignment);
    queue.budget.spend(pod, disrupts);
    if (to.id === update.id && !hasUpdate(pod, context)) {
      queue.places--;
      if (pod.health !== 'unreachable') queue.runnable--;
    }
    return true;
  }

  /** Its workload spends the budget in a release, and may take another pod away in the same moment as we would this one. */
  function servesUntilReplaced(pod: ClassifiedPod): boolean {
    return pod.side === 'Old' && !rollout.failure && !hasUpdate(pod, context) && isServing(pod.availability);
  }

  /** A pod that runs the update, and was disturbed in its trial, need not be updated again to stand another. */
  function tryAsCanary(pod: ClassifiedPod, queue: Queue): boolean {
    if (!hasUpdate(pod, context))
      return queue.places > 0 && !queue.isOutranked(pod) && tryAssign(pod, update, queue, true);
    if (pod.state.kind !== 'Confirmed' || pod.outcome.kind !== 'Unknown') return tryAssign(pod, update, queue, true);
    const obstacle = waitForOtherSets(pod, true, context);
    if (obstacle) picks.waits.push(obstacle);
    else picks.assignments.set(pod.uid, { ...assignmentOf(pod, update, false, context), isRetrial: true });
    return !obstacle;
  }

  function blockedByMaxUnavailable(vacancies: readonly Vacancies[] = []): false {
    for (const { count, wait } of vacancies) if (count > 0 && !picks.waits.includes(wait)) picks.waits.push(wait);
    picks.isAtMaxUnavailable = true;
    return false;
  }

  const isSelecting = picks.canary.state === 'Selecting' && !halted && !awaitsPreflight(rollout);
  const queues = groups.map((group): Queue => {
    const pods = group.pods
      .filter(isMovable)
      .filter(
        (pod) =>
          pod.target?.revision !== goal ||
          pod.side === 'Old' ||
          needsNewTarget(pod, context) ||
          (isSelecting && pod.outcome.kind === 'Unknown'),
      );
    const vacancies = vacanciesIn(group, allVacancies, context);
    return {
      vacancies,
      pods: inUpdateOrder(pods, replaced, context),
      budget: unavailableBudget(group, vacancies, goal, context),
      places: quotaOf(strategy, openBatch(strategy, rollout), group.size) - group.onUpdate,
      finalPlaces: quotaOf(strategy, lastAllowedBatch(strategy), group.size) - group.onUpdate,
      isOutranked: priorityBarrier(group, isCanaryDone(picks.canary), context),
      runnable: countOf(pods, (pod) => pod.health !== 'unreachable' && !hasUpdate(pod, context)),
    };
  });

  if (picks.canary.state === 'Selecting' && isSelecting) {
    const findings = findingsOf(picks.canary);
    const queueOf = new Map(queues.flatMap((queue) => queue.pods.map((pod) => [pod, queue] as const)));
    const candidates = canaryCandidates([...queueOf.keys()], groups, context);
    const pod = inCanaryOrder(candidates, findings.downPodsFollow === true, context).find((each) => {
      const queue = queueOf.get(each);
      return queue && tryAsCanary(each, queue);
    });
    const awaitsPod = isWideOpen(rollout, context) && groups.every(({ pods }) => pods.every(({ target }) => !target));
    picks.canary = pod
      ? { state: 'Updating', pod: pod.name, uid: pod.uid, ...findings }
      : { state: 'Selecting', awaitsPod: awaitsPod || undefined, ...findings };
  }

  for (const queue of queues) {
    for (const pod of queue.pods) {
      const isAssigned = picks.assignments.has(pod.uid);
      const isSettled = pod.target?.revision === goal && !needsNewTarget(pod, context) && pod.side !== 'Old';
      const to = isAssigned ? update : isSettled ? undefined : desiredRevision(pod, queue);
      if (!hasUpdate(pod, context) && to?.id !== current.id) queue.finalPlaces--;
      if (to && !isAssigned) tryAssign(pod, to, queue);
    }
  }
  return picks;
}

/** A replacement that came with the wrong copies is evicted, and admission must give the next one the right ones. */
export function redirect(successors: Successor[] | undefined, { assignments }: Picks): Successor[] | undefined {
  return successors?.map((successor) => {
    const again = assignments.values().find(({ replaces, direct }) => replaces?.uid === successor.uid && !direct);
    return again ? { ...successor, revision: again.to.id } : successor;
  });
}

/**
 * kubelet projects no new files before it has started the container again, but reads its variables afresh. So a new
 * target now would start the app on a mixture of two revisions, and then restart it once more.
 */
function isBeingStopped({ state, object, unreachable }: ClassifiedPod): boolean {
  const restart = state.kind === 'Restarting' ? state.update.restart : undefined;
  if (restart?.method !== 'Image' || unreachable) return false;
  return Object.entries(restart.requested).some(([name, id]) => {
    const status = statusOf(object, name);
    return status?.containerID === id && status.state?.running !== undefined;
  });
}

/** A pod without an agent gets another revision only by being replaced. */
function isMovable({ agents, isPinned }: ClassifiedPod): boolean {
  return agents !== undefined && !isPinned;
}

/**
 * In a release the canary is a pod of the new template, and one that was admitted with the update comes first. So does
 * one that waits behind its gate: it is about to get the update, and taking another out would leave two down.
 */
function canaryCandidates(pods: ClassifiedPod[], groups: readonly Group[], context: PlanContext): ClassifiedPod[] {
  if (!context.tracked.values().some(({ status }) => status.release?.startsOnUpdate))
    return pods.filter(({ side }) => side !== 'Old');
  const isAdmitted = (pod: ClassifiedPod): boolean =>
    pod.side === 'New' && (hasUpdate(pod, context) || pod.gates.scheduling) && pod.unreachable !== 'NodeLost';
  const hasAdmitted = groups.some((group) => group.pods.some(isAdmitted));
  return pods.filter((pod) => (hasAdmitted ? isAdmitted(pod) : pod.side === 'New'));
}

/** No partition, batch or gate would keep a first pod from the update. */
function isWideOpen(rollout: RolloutState, { strategy }: PlanContext): boolean {
  return (
    !hasPartition(strategy) && openBatch(strategy, rollout) >= 0 && lastAllowedBatch(strategy) === lastBatch(strategy)
  );
}
