import { isConditionTrue } from '@configmapset/api';
import { startedAt, statusOf } from '../pod.ts';
import type { Member } from './member.ts';
import { isPending, isUnfinished } from './record.ts';
import type { Scene } from './scene.ts';

const CRASH_MEMORY_MS = 30_000;
const BLINK_MS = 3000;

/** Unscheduled, or on a dead node. */
export function isUnreachable({ pod, ready }: Member, scene: Scene): boolean {
  if (ready) return false;
  const node = pod.spec?.nodeName ? scene.node(pod.spec.nodeName) : undefined;
  return !isConditionTrue(node?.status, 'Ready');
}

/**
 * It holds up neither the budget nor completion. The successor of an evicted pod is not excused for finding
 * no node: we took that capacity away, and would go on to evict the whole fleet.
 */
export function isExcused(member: Member, scene: Scene): boolean {
  const { move, pod, target } = member;
  const mayBeSuccessor = !target || move?.replaces !== undefined;
  return isUnreachable(member, scene) && !(mayBeSuccessor && !pod.spec?.nodeName);
}

/** Out of service or in the middle of a move, so that a new target takes nothing more away. */
export function isOut({ ready, move }: Member): boolean {
  return !ready || isUnfinished(move);
}

/**
 * Where the pod runs and has only just turned unready, the time from which it is taken for one that is down.
 * A kubelet that restarts reports pods unready for a moment, though they serve.
 */
function blinksUntil(member: Member, scene: Scene): number | undefined {
  const { pod, ready, readyAt, confirmed, move, untouched } = member;
  const until = readyAt + BLINK_MS;
  if (ready || !confirmed || until <= scene.now || isUnfinished(move)) return undefined;
  const isYetToBeReady = untouched ? readyAt <= member.createdAt : move?.disrupts && readyAt <= move.stepAt;
  const runs = pod.status?.containerStatuses?.every(({ state }) => state?.running);
  return runs && !isYetToBeReady ? until : undefined;
}

export function isBlinking(member: Member, scene: Scene): boolean {
  return blinksUntil(member, scene) !== undefined;
}

function mayEcho({ record }: Member, scene: Scene): boolean {
  return (record?.settlesAt ?? 0) > scene.now;
}

/** Where Ready cannot be believed either way, the time by which it can. */
export function inDoubtUntil(member: Member, scene: Scene): number | undefined {
  return mayEcho(member, scene) && !isUnfinished(member.move) ? member.record?.settlesAt : blinksUntil(member, scene);
}

/** It takes requests, whatever else is wrong with it, and has not been told to stop. */
export function isServing({ ready, target }: Member): boolean {
  return ready && !target?.hold;
}

/** When the pod becomes available if nothing else happens; undefined if time alone will not do. */
export function availableAt(member: Member, scene: Scene): number | undefined {
  const { confirmed, target, record, readyAt } = member;
  if (!confirmed || target?.hold || isOut(member)) return undefined;
  const { minReadySeconds } = scene.strategy;
  const proven = minReadySeconds > 0 ? Math.max(readyAt, confirmed.at) + minReadySeconds * 1000 : 0;
  return Math.max(proven, record?.settlesAt ?? 0);
}

export function isAvailable(member: Member, scene: Scene): boolean {
  return (availableAt(member, scene) ?? Infinity) <= scene.now;
}

/** When the pod will have been unavailable for too long. */
export function deadlineOf({ move, readyAt }: Member, scene: Scene): number {
  const since = move && isUnfinished(move) ? move.startedAt : Math.max(move?.startedAt ?? 0, readyAt);
  return since + scene.strategy.progressDeadlineSeconds * 1000;
}

/** Whether a move that began now would find the pod healthy. One that we have drained ourselves still is. */
export function countsAsHealthy(member: Member, scene: Scene): boolean {
  const { move, ready, record } = member;
  if (record?.error !== undefined || mayEcho(member, scene) || hasJustCrashed(member, scene)) return false;
  if (!move || !isUnfinished(move)) return ready;
  // One that has had the files of an overtaken attempt since may have crashed on them, before its status shows it.
  const isOnlyDrained = move.disrupts && (isPending(move) || move.attempt === scene.attempt);
  return move.wasHealthy && (ready || isOnlyDrained);
}

/** How often the sets that serve the pod expect the container to have restarted. */
export function expectedRestarts({ move, otherMoves }: Member, container: string): number {
  return Math.max(...[move, ...otherMoves].map((each) => each?.restartCounts[container] ?? 0));
}

/** A pod in a crash loop is Ready now and then. Its next crash must not be blamed on the fix. */
function hasJustCrashed(member: Member, scene: Scene): boolean {
  return member.named.some(({ name }) => {
    const status = statusOf(member.pod, name);
    const crashed = (status?.restartCount ?? 0) > expectedRestarts(member, name);
    return crashed && scene.now - (startedAt(status) ?? 0) < CRASH_MEMORY_MS;
  });
}

/** The pod was healthy until the present attempt moved it, so its fate is evidence on the revision. */
export function isWitness(member: Member, scene: Scene): boolean {
  const { move } = member;
  return move?.attempt === scene.attempt && move.to === scene.update.id && move.wasHealthy && !isExcused(member, scene);
}

/** Another set has taken the pod out of service, and it has not been Ready since. */
export function isDisruptedByOthers({ otherMoves, ready, readyAt }: Member): boolean {
  return otherMoves.some((move) => move.disrupts && (isUnfinished(move) || (!ready && move.stepAt >= readyAt)));
}
