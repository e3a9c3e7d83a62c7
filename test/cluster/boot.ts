// Runs inside the new, empty namespaces, and ends once pods can run.
import { findCondition } from '@configmapset/api';
import type { Node } from '@configmapset/kube';
import { writeAuditPolicy } from './audit.ts';
import { controlPlane, startComponent } from './components.ts';
import { askApiServer, writeCredentials } from './control-plane.ts';
import { eventually } from './eventually.ts';
import { provideBaseImages } from './images/base-images.ts';
import { configureClusterBuilder } from './images/builders.ts';
import { createNetwork, isolateFiles } from './isolation.ts';
import { nodeName } from './layout.ts';
import { writeNodeConfig } from './node-config.ts';
import { exitWith } from './progress.ts';

try {
  await Promise.all([isolateFiles(), createNetwork()]);
  writeAuditPolicy();
  await Promise.all([writeCredentials(controlPlane), writeNodeConfig(), configureClusterBuilder()]);
  await Promise.all([startKubernetes(), startComponent('docker-registry').then(provideBaseImages)]);
} catch (error) {
  exitWith(error);
}

async function startKubernetes(): Promise<void> {
  await Promise.all((['etcd', 'kube-apiserver', 'containerd'] as const).map(startComponent));
  await Promise.all((['kubelet', 'kube-controller-manager', 'kube-scheduler'] as const).map(startComponent));
  // kube-proxy backs off for seconds if it does not find its node at once.
  await eventually(async () => Boolean((await readNode()).status?.addresses));
  await startComponent('kube-proxy');
  await eventually(async () => {
    const { spec, status } = await readNode();
    const ready = findCondition(status, 'Ready');
    if (ready?.status !== 'True') throw new Error(`The node is not Ready: ${ready?.message}`);
    if (spec?.taints?.length) throw new Error(`The node is tainted: ${JSON.stringify(spec.taints)}`);
    await askApiServer(controlPlane, '/api/v1/namespaces/default/serviceaccounts/default');
    await askApiServer(controlPlane, '/api/v1/namespaces/default/configmaps/kube-root-ca.crt');
  });
}

async function readNode(): Promise<Node> {
  return JSON.parse(await askApiServer(controlPlane, `/api/v1/nodes/${nodeName}`)) as Node;
}
