import type { PodDisruptionBudget } from '@configmapset/kube';
import { matchesSelector } from '@configmapset/kube/selector';
import { countOf } from './fleet.ts';
import type { Member } from './member.ts';
import type { Wait } from './observation.ts';
import { isUnfinished, type Move } from './record.ts';
import type { Scene } from './scene.ts';

/** How long after a pod turns unready its budget's status may still count it as healthy. */
const BUDGET_LAG_MS = 1000;
const RECHECK_MS = 2000;

/**
 * Returns a function that claims one disruption for a pod, or says which budget forbids it. A dry-run eviction
 * reserves nothing, so it alone would let any number of pods through a budget that has room for one.
 */
export function disruptionLedger(members: readonly Member[], scene: Scene): (member: Member) => Wait | undefined {
  const left = new Map<PodDisruptionBudget, number>();
  const takesAway = (move: Move | undefined, ready: boolean): boolean =>
    move !== undefined &&
    move.disrupts &&
    isUnfinished(move) &&
    (ready || move.step === 'Draining' || scene.now - move.stepAt < BUDGET_LAG_MS);
  const isLeaving = ({ move, otherMoves, heldByOthers, ready }: Member): boolean =>
    takesAway(move, ready) || (heldByOthers && otherMoves.some((other) => takesAway(other, ready)));
  const room = (budget: PodDisruptionBudget): number => {
    if (!left.has(budget)) {
      const isFresh = budget.status?.observedGeneration === budget.metadata.generation;
      const allowed = isFresh ? (budget.status?.disruptionsAllowed ?? 0) : 0;
      left.set(budget, allowed - countOf(members, (member) => isLeaving(member) && covers(budget, member)));
    }
    return left.get(budget) ?? 0;
  };

  return (member) => {
    if (member.heldByOthers) return undefined;
    const budgets = scene.disruptionBudgets.filter((budget) => covers(budget, member));
    const spent = budgets.find((budget) => room(budget) <= 0);
    if (spent) {
      const message = `PodDisruptionBudget ${spent.metadata.name} does not allow pod ${member.name} to be taken out of service`;
      return { reason: 'DisruptionBudget', message, until: scene.now + RECHECK_MS };
    }
    for (const budget of budgets) left.set(budget, room(budget) - 1);
    return undefined;
  };
}

function covers({ spec }: PodDisruptionBudget, { pod }: Member): boolean {
  return spec?.selector !== undefined && matchesSelector(spec.selector, pod.metadata.labels);
}

/** The API server's own word, which may know more than the budgets in the cache. */
export function refusalOf(member: Member, scene: Scene): Wait | undefined {
  const refusal = scene.refusals.get(member.uid);
  if (refusal === undefined) return undefined;
  return { reason: 'DisruptionBudget', message: `pod ${member.name} may not be taken out of service: ${refusal}` };
}
