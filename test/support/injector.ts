import { once } from 'node:events';
import { createServer } from 'node:https';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { type Container, type KubeClient, type Pod, resources } from '@configmapset/kube';
import { issue } from '../../apps/controller/src/certificates/issue.ts';
import { eventually, nodeIp } from '../cluster/index.ts';
import { dryRun } from './admission.ts';
import { busyboxPod } from './manifests.ts';
import type { TestNamespace } from './namespace.ts';

/** The API server calls webhooks in the order of their configurations' names, and ours is `configmapset`. */
const PREFIXES = { before: 'a', after: 'z' };
const CERTIFICATE_LIFETIME_MS = 3_600_000;

export interface InjectorOptions {
  runs: keyof typeof PREFIXES;
  container: Container;
  /** `initContainers` suits a native sidecar. */
  into: 'containers' | 'initContainers';
}

/** A real mutating webhook, as a SidecarSet is. It adds a container to the namespace's pods labelled `sidecar=yes`. */
export async function startInjector(
  client: KubeClient,
  ns: TestNamespace,
  { runs, container, into }: InjectorOptions,
): Promise<() => Promise<void>> {
  const { ca, cert, key } = await issue([nodeIp], Date.now(), CERTIFICATE_LIFETIME_MS);
  const server = createServer({ cert, key }, (request, response) => {
    void json(request).then((body) => {
      const { request: review, ...kind } = body as { request: { uid: string; object: Pod } };
      const value = [...(review.object.spec?.[into] ?? []), container];
      const patch = Buffer.from(JSON.stringify([{ op: 'add', path: `/spec/${into}`, value }])).toString('base64');
      response.setHeader('content-type', 'application/json');
      response.end(
        JSON.stringify({ ...kind, response: { uid: review.uid, allowed: true, patchType: 'JSONPatch', patch } }),
      );
    });
  });
  await once(server.listen(0, nodeIp), 'listening');

  const { metadata } = await client.create(resources.mutatingWebhookConfigurations, {
    metadata: { name: `${PREFIXES[runs]}-${ns.name}` },
    webhooks: [
      {
        name: 'injector.example.com',
        admissionReviewVersions: ['v1'],
        sideEffects: 'None',
        clientConfig: {
          url: `https://${nodeIp}:${(server.address() as AddressInfo).port}`,
          caBundle: Buffer.from(ca).toString('base64'),
        },
        namespaceSelector: { matchLabels: { 'kubernetes.io/metadata.name': ns.name } },
        objectSelector: { matchLabels: { sidecar: 'yes' } },
        rules: [{ apiGroups: [''], apiVersions: ['v1'], resources: ['pods'], operations: ['CREATE'] }],
      },
    ],
  });
  await eventually(async () => {
    const { object } = await dryRun(ns, busyboxPod('probe', { optIn: false, labels: { sidecar: 'yes' } }));
    return object?.spec?.[into]?.at(-1)?.name === container.name;
  });
  return async () => {
    await client.delete(resources.mutatingWebhookConfigurations, metadata);
    server.close().closeAllConnections();
  };
}
