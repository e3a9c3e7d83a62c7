import type { Successor } from '@configmapset/api';
import { ownerOf } from '../pod.ts';
import { countOf, groupKey } from './fleet.ts';
import type { Member } from './member.ts';
import type { Question, Wait } from './observation.ts';
import { iso, type Scene } from './scene.ts';

export interface Succession {
  /** What status must remember. While it is not empty, the webhook admits pods without a target. */
  successors: Successor[];
  /** Those whose pod is gone, and whose successor does not exist yet. */
  vacancies: Successor[];
  /** New pods, by UID, with the vacancy that each fills. */
  heirs: Map<string, Successor>;
  questions: Question[];
  waits: Wait[];
}

/** Follows each eviction from the moment that it is decided until a successor has its target. */
export function trackSuccessors(known: readonly Successor[], members: readonly Member[], scene: Scene): Succession {
  const succession: Succession = { successors: [], vacancies: [], heirs: new Map(), questions: [], waits: [] };
  // The pods that an owner has, and those that it is known to owe.
  const headcount = (owner: string): number =>
    countOf(members, ({ pod }) => ownerOf(pod)?.uid === owner) +
    countOf(succession.vacancies, (vacancy) => vacancy.owner.uid === owner);

  const accountedFor = new Set(members.flatMap(({ uid, move }) => [uid, move?.replaces]));
  const newcomers = members.filter(({ target, initialized }) => !target && !initialized);
  for (const successor of known.filter(({ uid }) => !accountedFor.has(uid))) {
    const kin = newcomers.filter(
      ({ uid, pod }) => !succession.heirs.has(uid) && ownerOf(pod)?.uid === successor.owner.uid,
    );
    const heir = kin.find(({ pod }) => groupKey(pod, scene.strategy) === successor.group) ?? kin[0];
    if (heir) {
      succession.heirs.set(heir.uid, successor);
      succession.successors.push(successor);
      continue;
    }

    // A webhook that had not heard of the eviction yet has admitted the successor with a target.
    if (headcount(successor.owner.uid) >= successor.siblings) continue;

    const key = `successor/${successor.uid}`;
    const answer = scene.answers.get(key);
    const deadline = vacancyDeadline(successor, scene);
    if (answer?.kind === 'successor' && (!answer.coming || (!answer.sure && scene.now >= deadline))) continue;
    const { kind, name } = successor.owner;
    succession.successors.push(successor);
    succession.vacancies.push(successor);
    succession.questions.push({ kind: 'successor', key, successor });
    succession.waits.push({
      reason: 'AwaitingSuccessor',
      message: `${kind} ${name} has not replaced the evicted pod ${successor.pod}`,
      stalled: scene.now >= deadline,
      until: deadline,
    });
  }
  for (const member of members) {
    const successor = member.move?.step === 'Evicting' && successorOf(member, headcount, scene);
    if (successor) succession.successors.push(successor);
  }
  succession.successors.sort((a, b) => (a.uid < b.uid ? -1 : 1));
  return succession;
}

export function vacancyDeadline({ since }: Successor, scene: Scene): number {
  return Date.parse(since) + scene.strategy.progressDeadlineSeconds * 1000;
}

function successorOf(member: Member, headcount: (owner: string) => number, scene: Scene): Successor | undefined {
  const { move, name, uid, pod } = member;
  const owner = ownerOf(pod);
  if (!owner || !move) return undefined;
  return {
    pod: name,
    uid,
    group: groupKey(pod, scene.strategy),
    owner: { apiVersion: owner.apiVersion, kind: owner.kind, name: owner.name, uid: owner.uid },
    siblings: headcount(owner.uid),
    revision: move.to,
    wasHealthy: move.wasHealthy,
    since: iso(move.startedAt),
  };
}
