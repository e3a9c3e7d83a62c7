import { countOf, type Group } from './fleet.ts';
import { isAvailable, isBlinking, isExcused, isOut, isServing, isWitness } from './health.ts';
import type { Member } from './member.ts';
import { budgetOf } from './partition.ts';
import type { Scene } from './scene.ts';

/**
 * Returns a function that says whether `maxUnavailable` has room for a move, and one that books it.
 *
 * A pod can be in order in three degrees: available; not in the middle of a move; serving. A move must fit the
 * budget in each degree that it takes from the pod. So one that is down costs nothing, while pods that are
 * unavailable and yet serve, as after a lost record or a failed check, are not all drained at once. Nor are pods that
 * may be Ready again in a moment. And pods that are merely younger than `minReadySeconds` wait for those that have yet
 * to prove the update.
 */
export function budgetLedger(
  group: Group,
  scene: Scene,
): { allows(member: Member, disrupts: boolean): boolean; charge(member: Member, disrupts: boolean): void } {
  const budget = budgetOf(scene.strategy, group.size);
  const counted = group.members.filter((member) => !isExcused(member, scene));
  const account = (degree: (member: Member) => boolean): Account => {
    const holds = (member: Member): boolean => degree(member) && !member.heldByOthers;
    return { holds, spent: group.vacancies.length + countOf(counted, (member) => !holds(member)) };
  };
  const always = [
    account((member) => isAvailable(member, scene)),
    account((member) => !isOut(member)),
    account((member) => isAvailable(member, scene) || isBlinking(member, scene)),
    account((member) => isAvailable(member, scene) || !(isOut(member) || isWitness(member, scene))),
  ];
  const all = [...always, account(isServing)];
  const costOf = (member: Member, disrupts: boolean): Account[] =>
    (disrupts ? all : always).filter(({ holds }) => holds(member));
  return {
    allows: (member, disrupts) => costOf(member, disrupts).every(({ spent }) => spent < budget),
    charge(member, disrupts) {
      for (const cost of costOf(member, disrupts)) cost.spent++;
    },
  };
}

interface Account {
  holds: (member: Member) => boolean;
  spent: number;
}
