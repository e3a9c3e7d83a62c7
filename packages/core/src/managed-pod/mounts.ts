import { posix } from 'node:path';
import { volumeNames, type ConfigMapSet } from '@configmapset/api';
import type { ManagedPod } from './managed-pod.ts';

/** The pods that lack a mount which the set gives by name. One that comes by `nameFrom` need not be in every pod. */
export function withoutMounts(pods: readonly ManagedPod[], { metadata, spec }: ConfigMapSet): ManagedPod[] {
  const { files } = volumeNames(metadata.name);
  const wanted = (spec.containers ?? []).flatMap(({ name, mountPath }) => (name ? { name, mountPath } : []));
  const isSame = (a: string, b: string): boolean => a === b || posix.relative(a, b) === '';
  return pods.filter(({ named }) =>
    wanted.some(({ name, mountPath }) => {
      const mounts = named.find((container) => container.name === name)?.volumeMounts ?? [];
      return !mounts.some((mount) => mount.name === files && isSame(mount.mountPath, mountPath));
    }),
  );
}
