// The writes that any controller must make to roll a revision out, for baselines. Ours is stopped meanwhile.
import { randomBytes } from 'node:crypto';
import { configMapSets, type ConfigMapSet } from '@configmapset/api';
import { resources, type KubeClient } from '@configmapset/kube';
import { release } from '../cluster/index.ts';

/** Lets sets be edited with no controller. */
export async function removeWebhooks(client: KubeClient): Promise<void> {
  for (const resource of [resources.mutatingWebhookConfigurations, resources.validatingWebhookConfigurations])
    await client.delete(resource, { name: release.name });
}

/** Stores a revision, and writes the set's status before and after `rollOut`. */
export async function withBareRevision(
  client: KubeClient,
  { metadata: { namespace, name }, status }: ConfigMapSet,
  rollOut: (revision: string) => Promise<unknown>,
): Promise<void> {
  const revision = randomBytes(8).toString('hex');
  const writeStatus = (change: object): Promise<unknown> =>
    client.patch(
      configMapSets,
      { namespace, name },
      [{ op: 'add', path: '/status', value: { ...status, ...change } }],
      {
        type: 'json',
        subresource: 'status',
        metadataOnly: true,
      },
    );
  const stored = {
    metadata: { namespace, name: `${name}-${revision}` },
    revision: 1,
    data: { v: 1, bundle: revision },
  };
  await client.create(resources.controllerRevisions, stored);
  await writeStatus({ updateRevision: revision });
  await rollOut(revision);
  await writeStatus({ updateRevision: revision, currentRevision: revision });
}
