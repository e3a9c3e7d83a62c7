import { isDeepStrictEqual } from 'node:util';
import type { LifecycleHook, Successor } from '@configmapset/api';
import { actualEffect, FIRST_TARGET_ID, type Effect } from '@configmapset/protocol';
import { effectOf, provenEffectOf, withoutProof } from '../../effect.ts';
import { appContainerSpecs } from '../../managed-pod/containers.ts';
import type { ManagedPod } from '../../managed-pod/managed-pod.ts';
import type { ClassifiedPod } from '../classify/classify.ts';
import type { PlanContext } from '../context/context.ts';
import type { Revision } from '../context/observation.ts';
import { stepOf, type Step } from '../context/steps.ts';
import { gracePeriodSecondsOf } from './drain.ts';
import { methodOf, type UpdateMethod } from './method.ts';

/** That a pod is to get a revision now, and how. */
export interface Assignment {
  to: Revision;
  effect: Effect;
  step: Step;
  method: UpdateMethod;
  /** The pod serves nothing yet, or cannot be reached, so it just gets its target. */
  direct: boolean;
  hook?: LifecycleHook;
  /** The pod is held out of service for the update. */
  drains: boolean;
  /** How long it must have been unready before its files change. Absent where nothing waits for that. */
  gracePeriodSeconds?: number;
  /** It drains or evicts the pod. */
  disrupts: boolean;
  /** The pod runs the revision already, and only its trial as the canary begins again. */
  isRetrial?: boolean;
  /** The evicted pod that this one replaces. */
  replaces?: Successor;
}

export function assignmentOf(pod: ClassifiedPod, to: Revision, rollingBack: boolean, context: PlanContext): Assignment {
  const { lifecycle } = context.set.spec;
  const effect = effectFor(pod, to, rollingBack, context);
  const step = stepOf(pod, to.id, effect, context);
  const { touches, because } = step;
  const named = touches ? appContainerSpecs(pod.object).filter(({ name }) => touches.includes(name)) : pod.named;
  const method = methodOf({ ...pod, named }, actualEffect({ effect, ...step }), context, because);
  // The copies in a pod's spec cannot change, even before it starts.
  const needsNewSpec = step.instead === 'Recreate' && pod.delivery !== undefined;
  const direct = !needsNewSpec && (!pod.target || !pod.initialized || pod.health === 'unreachable');
  const hook = method.kind === 'Replace' ? lifecycle?.preDelete : lifecycle?.inPlaceUpdate;
  const drains = method.kind === 'Restart' || hook?.markPodNotReady === true;
  const gracePeriodSeconds = drains ? gracePeriodSecondsOf({ ...pod, named }, method, hook, context) : undefined;
  const disrupts = drains || method.kind === 'Replace';
  return { to, effect, step, method, direct, hook, drains, gracePeriodSeconds, disrupts };
}

/** A pod that merely started on the update has not put that effect to the test. */
export function lastWorkingEffect(pod: ManagedPod, { set, current }: PlanContext): Effect | undefined {
  const { target, record, confirmed, update, object } = pod;
  if (update && confirmed && !confirmed.initial) return target?.effect;
  const startsOnUpdate = !target || (target.id === FIRST_TARGET_ID && target.revision !== current.id);
  return record?.fallback ?? (startsOnUpdate ? provenEffectOf(set.status, object.spec) : undefined) ?? target?.effect;
}

/** Only the update is tried with the effect that the spec has now. */
function effectFor(pod: ManagedPod, to: Revision, rollingBack: boolean, context: PlanContext): Effect {
  const { set, update, current } = context;
  const proven = !pod.target && to.id === current.id && provenEffectOf(set.status, pod.object.spec);
  if (proven) return proven;
  const specified = effectOf(set.spec.effectPolicy, pod.object.spec);
  if (to.id === update.id) return specified;
  // Outside a rollback, an edit of the effect may be what mends a pod that could not return.
  const couldNotReturn = !rollingBack && pod.record?.error !== undefined && pod.target?.revision === to.id;
  return (couldNotReturn ? undefined : rollbackEffect(pod, context)) ?? withoutProof(specified, set.spec.effectPolicy);
}

/** The effect that last worked on the pod, less any proof that came with the revision that is being taken back. */
function rollbackEffect(pod: ManagedPod, context: PlanContext): Effect | undefined {
  const effect = lastWorkingEffect(pod, context);
  const before = pod.record?.fallback;
  if (!effect || !before) return effect;
  return isDeepStrictEqual([effect.check, effect.verify], [before.check, before.verify])
    ? effect
    : withoutProof(effect, context.set.spec.effectPolicy);
}
