import type { Successor } from '@configmapset/api';
import { isAvailable, isUnreachable } from './health.ts';
import type { Member } from './member.ts';
import { isPending } from './record.ts';
import type { Scene } from './scene.ts';

/**
 * Who goes first: pods that are on their way already; unavailable ones, since they cost no budget; those on a
 * revision that is missing from history; on other stale revisions, oldest first; on the current one. Then age.
 */
export function inOrder(members: readonly Member[], heirs: ReadonlyMap<string, Successor>, scene: Scene): Member[] {
  const urgency = (member: Member): number => {
    // The cache may still show a pod that is gone, which must keep its share of the budget.
    if (member.move?.step === 'Evicting') return -1;
    if (isPending(member.move) || heirs.has(member.uid)) return 0;
    if (isAvailable(member, scene)) return 3;
    return isUnreachable(member, scene) ? 2 : 1;
  };
  const freshness = ({ target }: Member): number =>
    target?.revision === scene.current.id ? scene.history.length : scene.history.indexOf(target?.revision ?? '');
  return members
    .map((member) => ({ member, urgency: urgency(member), freshness: freshness(member) }))
    .sort(
      (a, b) =>
        a.urgency - b.urgency ||
        a.freshness - b.freshness ||
        a.member.createdAt - b.member.createdAt ||
        (a.member.name < b.member.name ? -1 : 1),
    )
    .map(({ member }) => member);
}
