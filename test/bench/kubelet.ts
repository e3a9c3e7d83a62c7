// Bare writes to a pod, which show how fast kubelet is with nothing of ours in the way.
import { randomBytes } from 'node:crypto';
import { watch } from 'node:fs';
import { resources, type KubeClient, type Pod } from '@configmapset/kube';
import { isReady } from '../support/pods.ts';
import type { Observer } from './until.ts';

export function volumeDirectory({ metadata }: Pod, plugin: string, volume: string): string {
  return `/var/lib/kubelet/pods/${metadata.uid}/volumes/kubernetes.io~${plugin}/${volume}`;
}

/** When kubelet next swaps the files of a projected volume. */
export function nextSwap(pod: Pod, volume: string): Promise<number> {
  return new Promise((resolve) => {
    const watcher = watch(volumeDirectory(pod, 'projected', volume), (_event, name) => {
      if (name !== '..data') return;
      resolve(performance.now());
      watcher.close();
    });
  });
}

/** Changes the annotation `value`, and waits until the volume `value` shows it. */
export async function projectAnnotation(client: KubeClient, pod: Pod): Promise<void> {
  const swapped = nextSwap(pod, 'value');
  await client.patch(resources.pods, pod.metadata, { metadata: { annotations: { value: nonce() } } });
  await swapped;
}

/** Gives the one container a new spelling of its image, and waits until it is back and Ready. */
export async function respellImage(client: KubeClient, pods: Observer<Pod>, pod: Pod): Promise<void> {
  const { name, imageID = '', containerID } = pod.status?.containerStatuses?.[0] ?? {};
  const containers = [{ name, image: imageID.replace('@', `:${nonce()}@`) }];
  await client.patch(resources.pods, pod.metadata, { spec: { containers } }, { type: 'strategic' });
  await pods.until(pod, (now) => now.status?.containerStatuses?.[0]?.containerID !== containerID && isReady(now));
}

function nonce(): string {
  return randomBytes(6).toString('hex');
}
