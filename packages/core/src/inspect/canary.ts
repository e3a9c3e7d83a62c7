import type { CanaryStatus, ConfigMapSet } from '@configmapset/api';

export interface CanaryRow extends Pick<CanaryStatus, 'pod' | 'skipReason' | 'awaitsPod'> {
  /** If the revision has failed, the state that the canary had reached by then. */
  state: NonNullable<CanaryStatus['state']>;
}

/** The canary of the present rollout. One that is complete has none. */
export function canaryRow({ status }: ConfigMapSet): CanaryRow | undefined {
  if (!status?.rollout || status.rollout.stage === 'Complete') return undefined;
  const { canary } = status.rollout;
  const { state = impliedState(canary), pod, skipReason, awaitsPod } = canary;
  return { state, pod, skipReason, awaitsPod };
}

/** Release 0.1.0 stores no `state`. */
function impliedState({ passed, pod, soak }: CanaryStatus): CanaryRow['state'] {
  if (passed) return pod ? 'Passed' : 'Skipped';
  if (!pod) return 'Selecting';
  return soak ? 'Soaking' : 'Updating';
}
