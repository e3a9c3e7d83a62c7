import type { Target } from '@configmapset/protocol';
import type { ManagedPod } from '../../managed-pod/managed-pod.ts';
import type { PodRecord, PodUpdate, Step } from '../../managed-pod/record.ts';
import type { PlanContext } from '../context/context.ts';
import type { PlanEvent, Query, Wait } from '../context/observation.ts';

/** One write to a pod. */
export interface PodChange {
  target: Target;
  record: PodRecord;
  /** New spellings, by container. */
  images?: Record<string, string>;
  /** It takes the pod out of service, so a dry-run eviction must agree first. */
  disrupts?: boolean;
  event?: PlanEvent;
}

/** What one plan does about one pod. */
export interface PodAction {
  change?: PodChange;
  evict?: boolean;
  query?: Query;
  wait?: Wait;
}

export type TargetedPod<Pod extends ManagedPod = ManagedPod> = Pod & { target: Target };

export function hasTarget<Pod extends ManagedPod>(pod: Pod): pod is TargetedPod<Pod> {
  return pod.target !== undefined;
}

/** Keeps the pod's target, and lays `fields` over its record. Without `hold`, the pod returns to service. */
export function amendRecord(
  { target, record }: TargetedPod,
  { hold, ...fields }: Partial<PodRecord> & Pick<Target, 'hold'>,
): PodChange {
  return {
    target: { ...target, hold: hold || undefined },
    record: { ...record, target: { id: target.id, revision: target.revision }, ...fields },
  };
}

export function atStep(update: PodUpdate, step: Step, { now }: PlanContext): PodUpdate {
  return update.step === step ? update : { ...update, step, stepAt: now };
}
