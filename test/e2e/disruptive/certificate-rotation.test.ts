import { X509Certificate } from 'node:crypto';
import { once } from 'node:events';
import { connect } from 'node:tls';
import { pause, resources } from '@configmapset/kube';
import { expect } from 'vitest';
import { copiesOf } from '../../chaos/pod-state.ts';
import { release } from '../../cluster/index.ts';
import { configMap, deployment, eventually, test } from '../../support/index.ts';
import { controllerPods } from '../../support/installation.ts';
import { adopted, journalingApp } from '../../support/versioned-apps.ts';

test('a pod that is created while the certificate is rotated starts on its copies', async ({ ns, client }) => {
  await ns.applyAll(
    configMap('app', { 'index.html': 'v1' }),
    deployment('app', adopted('app', 'rollout', journalingApp())),
  );
  await ns.readySet('app', 1);
  const [{ metadata: owner, spec }] = await ns.list(resources.replicaSets);
  const ownerReferences = [
    { apiVersion: 'apps/v1', kind: 'ReplicaSet', name: owner.name, uid: owner.uid, controller: true },
  ];
  const metadata = { ...spec.template.metadata, namespace: ns.name, generateName: 'app-', ownerReferences };
  const tls = { namespace: release.namespace, name: `${release.name}-tls` };
  const stored = async () => (await client.get(resources.secrets, tls)).data['tls.crt'];
  const before = await stored();

  const rotated = new AbortController();
  const knocking = (async () => {
    const copies = [];
    while (!rotated.signal.aborted && copies.length < 5000) {
      copies.push(
        copiesOf(await client.create(resources.pods, { ...spec.template, metadata }, { dryRun: true })).length,
      );
      await pause(20);
    }
    return copies;
  })();
  try {
    await client.patch(resources.secrets, tls, { data: { 'tls.crt': '', 'tls.key': '' } });
    await eventually(async () => {
      const certificate = await stored();
      expect([before, '']).not.toContain(certificate);
      for (const pod of await controllerPods(client))
        expect(await servedCertificate(pod)).toBe(fingerprintOf(certificate));
    });
  } finally {
    rotated.abort();
  }

  expect(new Set(await knocking)).toEqual(new Set([1]));
});

function fingerprintOf(base64) {
  return new X509Certificate(Buffer.from(base64, 'base64')).fingerprint256;
}

async function servedCertificate({ status, spec }) {
  const { containerPort: port } = spec.containers[0].ports.find(({ name }) => name === 'webhook');
  const socket = connect({ host: status.podIP, port, rejectUnauthorized: false });
  try {
    await once(socket, 'secureConnect');
    return socket.getPeerCertificate().fingerprint256;
  } finally {
    socket.destroy();
  }
}
