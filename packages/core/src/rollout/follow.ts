import { isDeepStrictEqual } from 'node:util';
import type { AgentStatus } from '@configmapset/protocol';
import { statusOf } from '../pod.ts';
import { effectOf } from './effect.ts';
import { availableAt, isUnreachable } from './health.ts';
import { handlersOf } from './lifecycle.ts';
import { methodOf } from './method.ts';
import type { Wait } from './observation.ts';
import type { Move } from './record.ts';
import { restart, sawPublishedFiles } from './restart.ts';
import type { Scene } from './scene.ts';
import { amend, consult, stepTo, type Targeted, type Turn } from './turn.ts';

/** A starting pod is left to itself for this long before its agent is asked what is wrong. */
const START_PATIENCE_MS = 5000;

/** Takes a pod whose target is written on to its confirmation, and back into service. */
export function follow(member: Targeted, scene: Scene): Turn {
  const { move, record, confirmed, name } = member;
  if (record?.error !== undefined) {
    const message = `pod ${name} did not take revision ${member.target.revision}: ${record.error}`;
    return { wait: { reason: 'TargetFailed', message, stalled: true } };
  }
  if (move?.step === 'Restarting') return afterRestart(member, move, scene);
  if (move?.step === 'Returning') return returning(member, move, scene);
  if (confirmed) return inService(member, scene);
  if (isUnreachable(member, scene))
    return { wait: { reason: 'PodUnavailable', message: `pod ${name} has no node to run on` } };

  const until = member.createdAt + START_PATIENCE_MS;
  if (member.untouched && scene.now < until)
    return { wait: { reason: 'PodUnavailable', message: `pod ${name} is starting`, until } };
  const { question, status, news } = consult(member, scene);
  const waiting = { question, wait: { reason: 'AwaitingAgent', message: `pod ${name} ${news}` } };
  if (status?.phase === 'Failed') return fail(member, status.error ?? 'its agent gave no cause', scene);
  if (status?.phase !== 'Applied' || status.revision !== member.target.revision || member.untouched) return waiting;
  if (move) return applied(member, move, status, scene);
  if (hasTakenEffect(member, status, scene))
    return { change: amend(member, false, { confirmed: { at: scene.now, verified: status.verified } }) };
  if (!record) return startOver(member);
  const message = `pod ${name} has yet to be restarted on revision ${member.target.revision}`;
  return { question, wait: { reason: 'PodUnavailable', message } };
}

function applied(member: Targeted, move: Move, status: AgentStatus, scene: Scene): Turn {
  const { type } = member.target.effect;
  if (status.initial || (type !== 'ReStart' && type !== 'Recreate'))
    return confirm(member, move, status.verified, scene);
  if (type === 'Recreate') return startOver(member);
  const restarting = {
    ...stepTo(move, 'Restarting', scene),
    restart: { publishedAt: status.publishedAt ?? scene.now, requested: {} },
  };
  const turn = afterRestart(member, restarting, scene);
  return turn.change ? turn : { ...turn, change: amend(member, true, { move: restarting }) };
}

function afterRestart(member: Targeted, move: Move, scene: Scene): Turn {
  const outcome = restart(member, move, scene);
  switch (outcome.kind) {
    case 'done':
      return confirm(member, move, false, scene);
    case 'failed':
      return fail(member, outcome.message, scene);
    case 'impossible':
      return startOver(member);
    case 'underWay':
      return outcome.turn;
  }
}

/** The app holds old files and cannot be restarted in place. Without a move, the pod is chosen again. */
function startOver(member: Targeted): Turn {
  return { change: amend(member, false, { move: undefined }) };
}

/** For a pod whose record is lost, or whose move was withdrawn: its agent and its containers' start times can tell. */
function hasTakenEffect(member: Targeted, status: AgentStatus, scene: Scene): boolean {
  // Whoever wrote the target chose its effect too, so it cannot excuse the pod from a restart that the spec asks for.
  const effects = [member.target.effect, effectOf(scene.set.spec.effectPolicy)];
  const hot = effects.every((effect) => methodOf(member, effect, scene).kind === 'Hot');
  return hot || status.initial || sawPublishedFiles(member, status.publishedAt ?? scene.now);
}

function confirm(member: Targeted, move: Move, verified: boolean, scene: Scene): Turn {
  const step = awaitedHandlers(member, move, scene).length > 0 ? 'Returning' : 'Done';
  const confirmed = { at: scene.now, verified };
  return { change: amend(member, false, { confirmed, move: { ...stepTo(move, step, scene), restart: undefined } }) };
}

function fail(member: Targeted, error: string, scene: Scene): Turn {
  const { attempt, now, set } = scene;
  const { revision, effect } = member.target;
  const move = member.move ?? {
    // An effect that has been corrected since the pod was admitted is yet to be tried on it.
    attempt: isDeepStrictEqual(effect, effectOf(set.spec.effectPolicy, member.pod.spec)) ? attempt : '',
    to: revision,
    step: 'Publishing',
    startedAt: now,
    stepAt: now,
    wasHealthy: false,
    disrupts: false,
    restartCounts: {},
  };
  const notice = { type: 'Warning' as const, reason: 'TargetFailed', message: `Revision ${revision} failed: ${error}` };
  return { change: { ...amend(member, false, { error, move: stepTo(move, 'Failed', scene) }), notice } };
}

function awaitedHandlers({ pod }: Targeted, move: Move, scene: Scene): string[] {
  return move.replaces ? [] : handlersOf(pod, scene.set.spec.lifecycle?.inPlaceUpdate).absent;
}

function returning(member: Targeted, move: Move, scene: Scene): Turn {
  const absent = awaitedHandlers(member, move, scene);
  if (absent.length === 0) return { change: amend(member, false, { move: stepTo(move, 'Done', scene) }) };
  const message = `pod ${member.name} waits for the return of its ${absent.join(' and ')}`;
  return { question: releaseQuestion(member, scene), wait: { reason: 'LifecycleHook', message } };
}

function inService(member: Targeted, scene: Scene): Turn {
  if (member.target.hold) return { change: amend(member, false, {}) };
  const until = availableAt(member, scene);
  if (until === undefined) return { question: releaseQuestion(member, scene), wait: notReady(member) };
  if (until <= scene.now) return {};
  return {
    wait: { reason: 'PodUnavailable', message: `pod ${member.name} has not been Ready for long enough`, until },
  };
}

/** kubelet may miss the release of a hold as it may any patch, and asking is what nudges it. */
function releaseQuestion(member: Targeted, scene: Scene): Turn['question'] {
  const agentIsReady = statusOf(member.pod, member.agents?.sidecar?.name)?.ready;
  return member.untouched || agentIsReady || isUnreachable(member, scene) ? undefined : consult(member, scene).question;
}

function notReady({ name, pod }: Targeted): Wait {
  const unready = pod.status?.containerStatuses?.find(({ ready }) => !ready);
  const state = unready?.state?.waiting?.reason;
  const detail = unready ? ` (container ${unready.name}${state ? `: ${state}` : ''})` : '';
  return { reason: 'PodUnavailable', message: `pod ${name} is not Ready${detail}` };
}
