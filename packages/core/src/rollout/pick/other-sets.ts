import { isUnfinished } from '../../managed-pod/record.ts';
import type { ClassifiedPod } from '../classify/classify.ts';
import type { PlanContext } from '../context/context.ts';
import type { Wait } from '../context/observation.ts';

/** Neither the end of a claim nor the deletion of a set need change the pod, so no event may come. */
const RECHECK_MS = 2000;

/**
 * If two sets changed one pod at once, nobody could tell whose revision broke it. So a set leaves another's canary
 * alone, and takes for its own canary no pod on which another's update has yet to show its result.
 */
export function waitForOtherSets(pod: ClassifiedPod, asCanary: boolean, context: PlanContext): Wait | undefined {
  const { now, claimedPods, setExists } = context;
  const wait = (set: string): Wait => ({
    reason: 'AwaitingOtherSet',
    message: `pod ${pod.name} is being updated by ${set}`,
    until: now + RECHECK_MS,
  });
  if (claimedPods?.has(pod.uid)) return wait('another ConfigMapSet');
  // Our own agent keeps the pod from starting, so no other set's trial of it can end before we have mended that.
  if (pod.state.kind === 'Failed' && !pod.initialized) return undefined;
  const busy = pod.otherSets.find(({ name, isCanary, update }) => {
    if (setExists?.(name) === false) return false;
    // It is about to go, and a write would only make the eviction start over.
    if (isCanary || (update?.step === 'Evicting' && now < update.stepAt + context.progressDeadlineMs)) return true;
    if (!asCanary || !update) return false;
    const isUnderWay = isUnfinished(update) && update.wasHealthy && now < update.startedAt + context.progressDeadlineMs;
    return isUnderWay || now < update.stepAt + pod.failureWindowMs;
  });
  return busy && wait(`ConfigMapSet ${busy.name}`);
}
