import { posix } from 'node:path';
import { ENABLED_ANNOTATION, volumeNames, type ConfigMapSet } from '@configmapset/api';
import { listNames } from '../pod.ts';
import type { Fleet } from './fleet.ts';
import type { Member } from './member.ts';
import type { Cause } from './observation.ts';

/** Which pods lack the agent or a mount. A pod's spec cannot change, so only a new pod mends that. */
export function injectionGap({ uninjected, members }: Fleet, set: ConfigMapSet): Cause | undefined {
  const names = (pods: readonly Member[]): string => listNames(pods.map(({ name }) => name));
  if (uninjected.length > 0) {
    const advice = `Put the annotation ${ENABLED_ANNOTATION}: "true" on the pod template, and restart the workload`;
    return { reason: 'UninjectedPods', message: `no agent in ${names(uninjected)}. ${advice}` };
  }
  const outdated = withoutMounts(members, set);
  if (outdated.length === 0) return undefined;
  const message = `spec.containers has changed since the creation of ${names(outdated)}. Restart the workload`;
  return { reason: 'OutdatedMounts', message };
}

/** The pods that lack a mount which the set gives by name. One that comes by `nameFrom` need not be in every pod. */
export function withoutMounts(members: readonly Member[], { metadata, spec }: ConfigMapSet): Member[] {
  const { files } = volumeNames(metadata.name);
  const wanted = (spec.containers ?? []).flatMap(({ name, mountPath }) => (name ? { name, mountPath } : []));
  const isSame = (a: string, b: string): boolean => a === b || posix.relative(a, b) === '';
  return members.filter(({ named }) =>
    wanted.some(({ name, mountPath }) => {
      const mounts = named.find((container) => container.name === name)?.volumeMounts ?? [];
      return !mounts.some((mount) => mount.name === files && isSame(mount.mountPath, mountPath));
    }),
  );
}
