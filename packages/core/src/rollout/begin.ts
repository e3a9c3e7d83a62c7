import { isDeepStrictEqual } from 'node:util';
import { EFFECT_DEFAULTS, shortHash } from '@configmapset/api';
import { statusOf } from '../pod.ts';
import { lastWorkingEffect } from './effect.ts';
import { countsAsHealthy, isBlinking, isServing } from './health.ts';
import { handlersOf } from './lifecycle.ts';
import type { Member } from './member.ts';
import type { Wait } from './observation.ts';
import { isPending, isUnfinished, type Move, type Step } from './record.ts';
import { disrupts, type Route } from './route.ts';
import type { Scene } from './scene.ts';
import { amend, consult, isTargeted, stepTo, type PodChange, type Targeted, type Turn } from './turn.ts';

/** Takes a chosen pod up to the point of no return: its new target, or its eviction. */
export function begin(member: Member, route: Route, scene: Scene): Turn {
  const move = moveOf(member, route, scene);
  if (route.direct || !isTargeted(member)) {
    // Should it come to life on its old files after all, it must not serve until it has been restarted.
    const mayRun = member.target !== undefined || member.initialized;
    const hold = mayRun && route.method.kind !== 'Hot';
    return { change: { ...publish(member, route, move, hold, scene), disrupts: hold && isServing(member) } };
  }

  const at = (step: Step, hold: boolean, wait: Wait): Turn => {
    const next = stepTo(move, step, scene);
    if (isDeepStrictEqual(next, member.move) && hold === (member.target.hold ?? false)) {
      return { wait, question: hold && member.ready ? consult(member, scene).question : undefined };
    }
    return { wait, change: { ...amend(member, hold, { move: next }), disrupts: move.disrupts && isServing(member) } };
  };
  const pod = `pod ${member.name}`;
  const held = member.target.hold ?? false;
  const step = isPending(member.move) ? member.move?.step : undefined;

  if (step !== 'Evicting' || !move.evicts) {
    const { present } = handlersOf(member.pod, route.hook);
    if (present.length > 0) {
      const message = `${pod} waits for the removal of its ${present.join(' and ')}`;
      return at('Preparing', held || route.hook?.markPodNotReady === true, { reason: 'LifecycleHook', message });
    }
    if (route.drains && (member.ready || isBlinking(member, scene)))
      return at('Draining', true, { reason: 'Draining', message: `${pod} is being taken out of service` });

    const grace = (scene.set.spec.effectPolicy.restart ?? EFFECT_DEFAULTS).gracePeriodSeconds * 1000;
    const until = stepTo(move, 'Drained', scene).stepAt + grace;
    const wasServing = step !== undefined && (step !== 'Preparing' || move.wasHealthy);
    if (route.drains && wasServing && scene.now < until) {
      return at('Drained', true, { reason: 'Draining', message: `${pod} is in its grace period`, until });
    }
  }

  if (!move.evicts) return { change: publish(member, route, move, route.drains, scene) };
  const turn = at('Evicting', held, { reason: 'Evicting', message: `${pod} is being evicted` });
  if (!turn.change) return { wait: turn.wait, evict: true };
  const because = route.method.kind === 'Evict' && route.method.because;
  const message = `Evicting the pod to give its successor revision ${route.to.id}`;
  const notice = because
    ? { type: 'Warning' as const, reason: 'RestartByEviction', message: `${message}, because ${because}` }
    : { type: 'Normal' as const, reason: 'Evicting', message };
  return { ...turn, change: { ...turn.change, notice } };
}

/** Undoes a move whose target was never written. */
export function withdraw(member: Targeted): Turn {
  return { change: amend(member, false, { move: undefined }) };
}

function moveOf(member: Member, route: Route, scene: Scene): Move {
  const { vacancy, to, direct, method } = route;
  const { move, named, pod } = member;
  // What a move that is overtaken has set going, a hold or a restart, is still of our doing.
  const overtaken = isUnfinished(move) ? move : undefined;
  const restartsOf = (name: string): number =>
    Math.max(statusOf(pod, name)?.restartCount ?? 0, overtaken?.restartCounts[name] ?? 0);
  const intent = {
    attempt: scene.attempt,
    to: to.id,
    disrupts: disrupts(route) || vacancy !== undefined || (overtaken?.disrupts === true && !isServing(member)),
    evicts: method.kind === 'Evict' && !direct,
    // Until the target is written, nothing that befalls the pod is the revision's doing.
    wasHealthy: vacancy?.wasHealthy ?? countsAsHealthy(member, scene),
    restartCounts: Object.fromEntries(named.map(({ name }) => [name, restartsOf(name)])),
  };
  if (move && isPending(move))
    return { ...move, ...intent, startedAt: move.attempt === scene.attempt ? move.startedAt : scene.now };
  // A successor that has yet to find a node stays one through further targets.
  const replaces = vacancy?.uid ?? (pod.spec?.nodeName ? undefined : move?.replaces);
  return {
    ...intent,
    step: 'Preparing',
    startedAt: scene.now,
    stepAt: scene.now,
    ...(replaces && { replaces }),
  };
}

function publish(member: Member, { to, effect }: Route, move: Move, hold: boolean, scene: Scene): PodChange {
  const id = shortHash([member.uid, member.target?.id, to.id, scene.now].join('/'), 12);
  const fallback = lastWorkingEffect(member);
  return {
    target: { id, revision: to.id, customVersion: to.customVersion, effect, hold: hold || undefined },
    record: {
      target: { id, revision: to.id },
      fallback: isDeepStrictEqual(fallback, effect) ? undefined : fallback,
      move: stepTo(move, 'Publishing', scene),
    },
  };
}
