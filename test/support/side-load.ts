import { resources } from '@configmapset/kube';
import { baseImages } from '../cluster/index.ts';
import { busyboxPod } from './manifests.ts';
import type { TestNamespace } from './namespace.ts';
import { output } from './programs.ts';

/** Part of a container: busybox under a name that no registry knows, as `kind load` leaves an image. */
export async function sideLoadBusybox(ns: TestNamespace): Promise<{ image: string; imagePullPolicy: 'Never' }> {
  const image = 'localhost/side-loaded:test';
  // kubelet must be the one to pull it, or every other busybox pod would lose its digest too.
  await ns.apply(busyboxPod('puller', { optIn: false }));
  await ns.readyPod('puller');
  await ns.delete(resources.pods, 'puller');
  await output('ctr', ['images', 'tag', '--force', baseImages.busybox, image]);
  return { image, imagePullPolicy: 'Never' };
}
