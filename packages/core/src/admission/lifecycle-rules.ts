import type { ConfigMapSetSpec } from '@configmapset/api';
import type { Review } from './review.ts';
import { requirementsOf } from './selector-rules.ts';
import { labelKeyError, labelValueError } from './syntax.ts';

export function reviewLifecycle(
  { lifecycle = {}, effectPolicy: { type }, selector, workloadRef }: ConfigMapSetSpec,
  review: Review,
): void {
  for (const [name, { labelsHandler = {}, finalizersHandler = [] }] of Object.entries(lifecycle)) {
    const path = `spec.lifecycle.${name}`;
    for (const [key, value] of Object.entries(labelsHandler)) {
      const selects = requirementsOf(selector).some((requirement) => requirement.key === key);
      const error = selects && 'is in the selector, so removing it would take the pod out of the set';
      review.addError(`${path}.labelsHandler[${key}]`, labelKeyError(key) ?? labelValueError(value) ?? error);
    }
    finalizersHandler.forEach((finalizer, index) =>
      review.addError(`${path}.finalizersHandler[${index}]`, labelKeyError(finalizer)),
    );
  }
  if (lifecycle.inPlaceUpdate && type === 'Recreate')
    review.warn('spec.lifecycle.inPlaceUpdate', 'is not used by Recreate, which evicts: see preDelete');
  // An adopted pod is evicted for a change that it cannot take in place.
  if (lifecycle.preDelete && !workloadRef && (type === 'HotUpdate' || type === 'PostHook')) {
    review.warn('spec.lifecycle.preDelete', `is not used by ${type}, which evicts no pod: see inPlaceUpdate`);
  }
}
