import { isDeepStrictEqual } from 'node:util';
import { shortHash, type Baseline } from '@configmapset/api';
import { withoutUndefined } from '../../json.ts';
import { isPreparing, isUnfinished, type PodUpdate, type Step } from '../../managed-pod/record.ts';
import type { ClassifiedPod } from '../classify/classify.ts';
import { agentReportOf } from '../classify/update-state.ts';
import type { PlanContext } from '../context/context.ts';
import type { Wait } from '../context/observation.ts';
import { lastWorkingEffect, type Assignment } from '../pick/assignment.ts';
import { publishLeadMs } from '../pick/drain.ts';
import { amendRecord, atStep, hasTarget, type PodAction, type PodChange } from './action.ts';
import { handlersOf } from './lifecycle.ts';
import { replacePod } from './replace.ts';

/**
 * Takes a picked pod through its lifecycle hook and its drain, up to the point of no return: a new target, or its
 * eviction. Each plan until then picks the pod again, and calls this for the next step.
 */
export function startPodUpdate(
  pod: ClassifiedPod,
  assignment: Assignment,
  baseline: Baseline,
  context: PlanContext,
): PodAction {
  const update = podUpdateOf(pod, assignment, baseline, context);
  if (assignment.isRetrial && hasTarget(pod)) {
    const move: PodUpdate = { ...update, step: 'Done', disrupts: false, evicts: false, previous: undefined };
    return { change: amendRecord(pod, { move }) };
  }
  // It was admitted with the copies of another revision, and has never started.
  if (!assignment.direct && !hasTarget(pod)) return { evict: true };
  const isServing = pod.ready && !pod.target?.hold;
  if (assignment.direct || !hasTarget(pod)) {
    // Should it come to life on its old files after all, it must not serve until it has been restarted.
    const mayRun = pod.target !== undefined || pod.initialized;
    const hold = mayRun && assignment.method.kind !== 'Reload';
    return { change: { ...writeTarget(pod, assignment, update, hold, context), disrupts: hold && isServing } };
  }

  const isHeld = pod.target.hold ?? false;
  const waitAt = (step: Step, hold: boolean, wait: Wait): PodAction => {
    const next = atStep(update, step, context);
    if (hold !== isHeld || !isDeepStrictEqual(withoutUndefined(next), pod.update))
      return { wait, change: { ...amendRecord(pod, { hold, move: next }), disrupts: update.disrupts && isServing } };
    return { wait, query: hold && pod.ready ? agentReportOf(pod, pod.target, context).query : undefined };
  };
  const subject = `pod ${pod.name}`;
  const step = isPreparing(pod.update) ? pod.update?.step : undefined;

  if (step !== 'Evicting' || !update.evicts) {
    const { present } = handlersOf(pod.object, assignment.hook);
    if (present.length > 0) {
      const message = `${subject} waits for the removal of its ${present.join(' and ')}`;
      return waitAt('Preparing', isHeld || assignment.hook?.markPodNotReady === true, {
        reason: 'LifecycleHook',
        message,
      });
    }
    const { gracePeriodSeconds } = assignment;
    const awaitsDrain = gracePeriodSeconds !== undefined;
    if (awaitsDrain && (pod.ready || pod.availability === 'flapping'))
      return waitAt('Draining', true, { reason: 'Draining', message: `${subject} is being taken out of service` });

    const drainedAt = atStep(update, 'Drained', context).stepAt + (gracePeriodSeconds ?? 0) * 1000;
    const until = drainedAt - publishLeadMs(assignment.method, assignment.hook, context.set);
    const wasServing = step !== undefined && (step !== 'Preparing' || update.wasHealthy);
    if (wasServing && context.now < until)
      return waitAt('Drained', true, { reason: 'Draining', message: `${subject} is in its grace period`, until });
    if (wasServing && context.now < drainedAt) update.drainedAt = drainedAt;
  }

  const { drains } = assignment;
  if (!update.evicts)
    return { change: { ...writeTarget(pod, assignment, update, drains, context), disrupts: drains && isServing } };
  return replacePod(
    waitAt('Evicting', isHeld, { reason: 'Evicting', message: `${subject} is being evicted` }),
    assignment,
  );
}

function podUpdateOf(pod: ClassifiedPod, assignment: Assignment, baseline: Baseline, context: PlanContext): PodUpdate {
  const { replaces, to, direct, method } = assignment;
  const { update: last, containers, ready, record, health } = pod;
  // What an update that is overtaken has set going, a hold or a restart, is still of our doing.
  const overtaken = isUnfinished(last) ? last : undefined;
  const isOnlyDrained = overtaken?.disrupts === true && overtaken.wasHealthy && health === 'ready';
  const intent = {
    attempt: context.attempt,
    effectEdited: context.effectEdited,
    to: to.id,
    disrupts:
      assignment.disrupts || replaces !== undefined || (overtaken?.disrupts === true && pod.availability === 'down'),
    evicts: method.kind === 'Replace' && !direct,
    wasHealthy: replaces?.wasHealthy ?? ((ready && record?.error === undefined) || isOnlyDrained),
    // Until the target is written, nothing that befalls the pod is the revision's doing, so these are kept up to date.
    baseline: replaces ? (replaces.baseline ?? {}) : baseline,
    restartCounts: Object.fromEntries(
      containers.map(({ name, restartCount }) => [name, Math.max(restartCount, overtaken?.restartCounts[name] ?? 0)]),
    ),
  };
  if (last && isPreparing(last))
    return { ...last, ...intent, startedAt: last.attempt === context.attempt ? last.startedAt : context.now };
  return {
    ...intent,
    step: 'Preparing',
    startedAt: context.now,
    stepAt: context.now,
    // A replacement pod that has yet to run stays one through further targets.
    replaces: replaces?.uid ?? (pod.unreachable && pod.unreachable !== 'NodeLost' ? last?.replaces : undefined),
    drainedAt: overtaken?.drainedAt,
    previous: overtaken ? undefined : last,
  };
}

function writeTarget(
  pod: ClassifiedPod,
  { to, effect, step: { copies, touches, instead } }: Assignment,
  update: PodUpdate,
  hold: boolean,
  context: PlanContext,
): PodChange {
  const id = shortHash([pod.uid, pod.target?.id, to.id, context.now].join('/'), 12);
  const fallback = lastWorkingEffect(pod, context);
  return {
    target: {
      id,
      revision: to.id,
      customVersion: to.customVersion,
      effect,
      hold: hold || undefined,
      copies,
      touches,
      instead,
    },
    record: {
      target: { id, revision: to.id },
      fallback: isDeepStrictEqual(fallback, effect) ? undefined : fallback,
      move: { ...atStep(update, 'Publishing', context), previous: undefined },
    },
  };
}
