// Runs inside the new, empty namespaces, and ends once pods can run.
import { symlink } from 'node:fs/promises';
import { join } from 'node:path';
import { findCondition } from '@configmapset/api';
import type { Node } from '@configmapset/kube';
import { writeAuditPolicy } from './audit.ts';
import { controlPlane, startComponent, startControlPlane, startNodeComponents } from './components.ts';
import { askApiServer, writeCredentials } from './control-plane.ts';
import { installDns } from './dns.ts';
import { eventually } from './eventually.ts';
import { provideBaseImages } from './images/base-images.ts';
import { configureClusterBuilder } from './images/builders.ts';
import { createNetwork, isolateHost } from './isolation.ts';
import { clusterNodes, host, type Machine } from './machines.ts';
import { writeNodeConfig } from './node-config.ts';
import { startNode } from './nodes.ts';
import { exitWith } from './progress.ts';
import { readShape } from './shape.ts';
import { kubernetesDir, kubernetesLink } from './tools/path.ts';

const nodes = clusterNodes();

try {
  await Promise.all([isolateHost(), createNetwork(host)]);
  await symlink(join(kubernetesDir(readShape().kubernetes), 'bin'), kubernetesLink);
  writeAuditPolicy();
  await Promise.all([writeCredentials(controlPlane), writeNodeConfig(host), configureClusterBuilder()]);
  await Promise.all([startKubernetes(), startComponent('docker-registry').then(provideBaseImages)]);
  if (nodes.length > 1) await installDns();
} catch (error) {
  exitWith(error);
}

async function startKubernetes(): Promise<void> {
  if (nodes.includes(host)) {
    await Promise.all([startControlPlane(), startComponent('containerd')]);
    await startNodeComponents();
  } else {
    await startControlPlane();
    await Promise.all(nodes.map(({ name }) => startNode(name)));
    // The API server reaches webhooks through Services, and the tests their apps.
    await startComponent('kube-proxy');
  }
  await eventually(async () => {
    for (const node of nodes) await checkReady(node);
    await askApiServer(controlPlane, '/api/v1/namespaces/default/serviceaccounts/default');
    await askApiServer(controlPlane, '/api/v1/namespaces/default/configmaps/kube-root-ca.crt');
  });
}

async function checkReady({ name }: Machine): Promise<void> {
  const { spec, status } = JSON.parse(await askApiServer(controlPlane, `/api/v1/nodes/${name}`)) as Node;
  const ready = findCondition(status, 'Ready');
  if (ready?.status !== 'True') throw new Error(`The node ${name} is not Ready: ${ready?.message}`);
  if (spec?.taints?.length) throw new Error(`The node ${name} is tainted: ${JSON.stringify(spec.taints)}`);
}
