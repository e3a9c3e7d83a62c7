import type { Gates } from '@configmapset/core/rollout';
import { resources, type Pod } from '@configmapset/kube';
import type { Ports } from './ports.ts';

/** Opens the gates of one name. It fails with 409 unless `pod` is the stored version. */
export async function openGates(
  pod: Pod,
  name: string,
  { readiness, scheduling }: Gates,
  { client, caches }: Pick<Ports, 'client' | 'caches'>,
): Promise<void> {
  let { resourceVersion } = pod.metadata;
  const write = async (change: object, subresource?: string): Promise<void> => {
    const patch = { metadata: { resourceVersion }, ...change };
    const stored = await client.patch(resources.pods, pod.metadata, patch, { type: 'strategic', subresource });
    caches.pods.record(stored);
    resourceVersion = stored.metadata.resourceVersion;
  };
  const condition = { type: name, status: 'True', lastTransitionTime: new Date().toISOString() };
  if (readiness) await write({ status: { conditions: [condition] } }, 'status');
  if (scheduling) await write({ spec: { schedulingGates: [{ $patch: 'delete', name }] } });
}
