import { ENABLED_ANNOTATION, type ConfigMapSet } from '@configmapset/api';
import type { ManagedPod } from '../../managed-pod/managed-pod.ts';
import { withoutMounts } from '../../managed-pod/mounts.ts';
import { listNames } from '../../pod.ts';
import type { Pods } from '../classify/classify.ts';
import type { Cause } from '../context/observation.ts';

/** Which pods lack the agent or a mount. A pod's spec cannot change, so only a new pod mends that. */
export function injectionGap({ uninjected, managed }: Pods, set: ConfigMapSet): Cause | undefined {
  const names = (pods: readonly ManagedPod[]): string => listNames(pods.map(({ name }) => name));
  if (uninjected.length > 0) {
    const advice = `Put the annotation ${ENABLED_ANNOTATION}: "true" on the pod template, and restart the workload`;
    return { reason: 'UninjectedPods', message: `no agent in ${names(uninjected)}. ${advice}` };
  }
  const outdated = withoutMounts(managed, set);
  if (outdated.length === 0) return undefined;
  const message = `spec.containers has changed since the creation of ${names(outdated)}. Restart the workload`;
  return { reason: 'OutdatedMounts', message };
}
