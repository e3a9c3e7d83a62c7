import { basename } from 'node:path';
import { KubeClient } from '@configmapset/kube';
import { test as base } from 'vitest';
import { eventually, kubeconfigFile } from '../cluster/index.ts';
import { diagnose } from './diagnosis.ts';
import { serviceAccounts, TestNamespace } from './namespace.ts';

interface Fixtures {
  /** An administrator of the throwaway cluster. */
  client: KubeClient;
  /** A fresh namespace. If the test fails, its state is printed. */
  ns: TestNamespace;
}

/** vitest's `test`, for end-to-end scenarios. */
export const test = base.extend<Fixtures>({
  client: async ({ onTestFinished }, use) => {
    const client = KubeClient.load({ kubeconfig: kubeconfigFile });
    onTestFinished(() => client.close());
    await use(client);
  },
  ns: async ({ client, task }, use) => {
    const prefix = basename(task.file.name, '.test.ts').replaceAll(/[^a-z0-9]+/g, '-');
    const ns = await TestNamespace.create(client, prefix);
    // Until its service account exists, a namespace refuses pods.
    await eventually(() => ns.get(serviceAccounts, 'default'), { intervalMs: 20 });
    await use(ns);
    if (task.result?.state === 'fail') console.error(await diagnose(client, ns));
    await ns.close();
  },
});
