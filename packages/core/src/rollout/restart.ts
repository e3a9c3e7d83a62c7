import { shortHash } from '@configmapset/api';
import type { Container } from '@configmapset/kube';
import { startedAt, statusOf } from '../pod.ts';
import { respell } from './image.ts';
import type { Member } from './member.ts';
import { digestOf, methodOf, restartable } from './method.ts';
import type { Question } from './observation.ts';
import { isUnfinished, type Move } from './record.ts';
import type { Scene } from './scene.ts';
import { amend, type Targeted, type Turn } from './turn.ts';

/** A container that the pod's status shows as never started may have started this long ago. */
const STATUS_LAG_MS = 3000;

export type RestartOutcome =
  | { kind: 'done' }
  | { kind: 'failed'; message: string }
  | { kind: 'impossible' }
  | { kind: 'underWay'; turn: Turn };

/** Start times are whole seconds, so one in the very second of the publication could lie on either side of it. */
function wholeSecond(time: number): number {
  return time - (time % 1000);
}

export function sawPublishedFiles(member: Member, publishedAt: number): boolean {
  const containers = member.target?.effect.type === 'Recreate' ? member.named : restartable(member);
  return containers.every(({ name }) => (startedAt(statusOf(member.pod, name)) ?? Infinity) >= publishedAt);
}

/**
 * Sees to it that every named container has started since the files were published. The request and its record
 * are one write, so whichever replica goes on from here restarts nothing twice.
 */
export function restart(member: Targeted, move: Move, scene: Scene): RestartOutcome {
  const { publishedAt = scene.now, requested = {}, method } = move.restart ?? {};
  const stale: Container[] = [];
  const awaited: string[] = [];
  let unstarted = false;
  for (const container of restartable(member)) {
    const status = statusOf(member.pod, container.name);
    const started = startedAt(status);
    if (Object.hasOwn(requested, container.name)) {
      const isNew = status?.containerID !== requested[container.name] && (started ?? 0) >= wholeSecond(publishedAt);
      if (!isNew) awaited.push(container.name);
    } else if (started === undefined) unstarted = true;
    else if (started < publishedAt) stale.push(container);
  }

  if (awaited.length > 0) {
    const question = method === 'ContainerRecreateRequest' ? recreateQuestion(member, requested) : undefined;
    const answer = question && scene.answers.get(question.key);
    if (answer?.kind === 'failed') return answer;
    const detail = answer?.kind === 'trouble' ? `: ${answer.message}` : '';
    const message = `pod ${member.name} is restarting ${awaited.join(' and ')}${detail}`;
    return { kind: 'underWay', turn: { question, wait: { reason: 'Restarting', message } } };
  }
  // kubelet may serve two requests with one restart or with two, and a crash could then not be told from either.
  if (stale.some(({ name }) => isRestartingForOthers(member, name))) {
    const message = `pod ${member.name} is restarting for another ConfigMapSet`;
    return { kind: 'underWay', turn: { wait: { reason: 'Restarting', message } } };
  }
  if (stale.length > 0) return request(member, move, stale, scene);

  const until = move.stepAt + STATUS_LAG_MS;
  if (!unstarted || scene.now >= until) return { kind: 'done' };
  return {
    kind: 'underWay',
    turn: { wait: { reason: 'Restarting', message: `pod ${member.name} is starting`, until } },
  };
}

function isRestartingForOthers({ otherMoves, pod }: Member, container: string): boolean {
  const running = statusOf(pod, container)?.containerID ?? '';
  return otherMoves.some((move) => move.step === 'Restarting' && move.restart?.requested[container] === running);
}

function request(member: Targeted, move: Move, containers: Container[], scene: Scene): RestartOutcome {
  const { kind: method } = methodOf(member, member.target.effect, scene);
  if (method !== 'Image' && method !== 'ContainerRecreateRequest') return { kind: 'impossible' };

  const requested: Record<string, string> = {};
  const restartCounts = { ...move.restartCounts };
  const images: Record<string, string> = {};
  for (const container of containers) {
    const status = statusOf(member.pod, container.name);
    requested[container.name] = status?.containerID ?? '';
    // A move that was overtaken, ours or another set's, may have asked for a restart that is yet to come.
    const asked = [move, ...member.otherMoves.filter(isUnfinished)].map(
      (each) => each.restartCounts[container.name] ?? 0,
    );
    restartCounts[container.name] = Math.max(status?.restartCount ?? 0, ...asked) + 1;
    const digest = method === 'Image' && digestOf(member, container);
    if (digest) images[container.name] = respell(container.image ?? '', digest, nonceOf(member, requested));
  }
  const restarting: Move = {
    ...move,
    restartCounts,
    restart: {
      publishedAt: move.restart?.publishedAt ?? scene.now,
      method,
      requested: { ...move.restart?.requested, ...requested },
    },
  };
  const message = `Restarting ${Object.keys(requested).join(' and ')} for revision ${move.to} (method ${method})`;
  const notice = { type: 'Normal' as const, reason: 'Restarting', message };
  return { kind: 'underWay', turn: { change: { ...amend(member, true, { move: restarting }), images, notice } } };
}

function nonceOf({ uid, target }: Targeted, requested: Record<string, string>): string {
  return shortHash([uid, target.id, ...Object.values(requested)].join('/'), 12);
}

function recreateQuestion(member: Targeted, requested: Record<string, string>): Question {
  const name = `cms-${nonceOf(member, requested)}`;
  return { kind: 'recreate', key: `recreate/${name}`, pod: member.pod, name, containers: Object.keys(requested) };
}
