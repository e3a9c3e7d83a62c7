// The ways in which a pod's update ends, whatever its effect.
import { isDeepStrictEqual } from 'node:util';
import { effectOf } from '../../effect.ts';
import { cannotStart } from '../../managed-pod/containers.ts';
import type { PodUpdate } from '../../managed-pod/record.ts';
import type { PlanContext } from '../context/context.ts';
import { amendRecord, atStep, type PodAction, type TargetedPod } from './action.ts';
import { awaitedHandlers } from './lifecycle.ts';

export function confirmTarget(
  pod: TargetedPod,
  update: PodUpdate,
  { verified, publishedAt, initial }: { verified: boolean; publishedAt?: number; initial?: boolean },
  context: PlanContext,
): PodAction {
  const step = awaitedHandlers(pod.object, update, context.set).length > 0 ? 'Returning' : 'Done';
  const confirmed = { at: context.now, verified, publishedAt, initial: initial || undefined };
  return {
    change: amendRecord(pod, { confirmed, move: { ...atStep(update, step, context), restart: undefined } }),
  };
}

export function failTarget(pod: TargetedPod, error: string, context: PlanContext): PodAction {
  const { attempt, effectEdited, now, set } = context;
  const { revision, effect } = pod.target;
  const update = pod.update ?? {
    // An effect that has been corrected since the pod was admitted is yet to be tried on it.
    attempt: isDeepStrictEqual(effect, effectOf(set.spec.effectPolicy, pod.object.spec)) ? attempt : '',
    effectEdited,
    to: revision,
    step: 'Publishing',
    startedAt: now,
    stepAt: now,
    wasHealthy: false,
    baseline: {},
    disrupts: false,
    restartCounts: {},
  };
  const event = { type: 'Warning', reason: 'TargetFailed', message: `Revision ${revision} failed: ${error}` } as const;
  return { change: { ...amendRecord(pod, { error, move: atStep(update, 'Failed', context) }), event } };
}

/** The app holds old files and cannot be restarted in place. Without an update, the pod is picked again. */
export function abandonUpdate(pod: TargetedPod): PodAction {
  // Such a pod is not evicted, so it would only be given the same target again and again.
  if (cannotStart(pod.object))
    return { wait: { reason: 'PodUnavailable', message: `pod ${pod.name} has a container that cannot start` } };
  return { change: amendRecord(pod, { move: undefined }) };
}

/** A restart takes the pod out of service, so the pod is picked again, within the budget. */
export function askForRestart(pod: TargetedPod): PodAction {
  return { change: amendRecord(pod, { move: undefined, needsRestart: true }) };
}
