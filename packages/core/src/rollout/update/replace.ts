// The strategy of `Recreate`: the pod is evicted, and its replacement starts on the new files.
import type { PlanEvent } from '../context/observation.ts';
import type { Assignment } from '../pick/assignment.ts';
import type { PodAction } from './action.ts';

/**
 * The step `Evicting` is written to the pod first. The next plan notes the eviction in status, and only then evicts.
 * @param announce the action that keeps the pod at that step
 */
export function replacePod(announce: PodAction, { to, method }: Assignment): PodAction {
  if (!announce.change) return { wait: announce.wait, evict: true };
  const because = method.kind === 'Replace' && method.because;
  const message = `Evicting the pod to give its replacement revision ${to.id}`;
  const event: PlanEvent = because
    ? { type: 'Warning', reason: 'RestartByEviction', message: `${message}, because ${because}` }
    : { type: 'Normal', reason: 'Evicting', message };
  return { ...announce, change: { ...announce.change, event } };
}
