import { KubeClient } from '@configmapset/kube';
import { expect, onTestFinished, test } from 'vitest';
import { startApiServer } from '../cluster/index.ts';
import { eventually, TestNamespace } from '../support/index.ts';

test("the API server accepts a service account's token, and grants it only what RBAC does", async () => {
  const { kubeconfig, env, stop } = await startApiServer();
  onTestFinished(stop);
  const ns = await TestNamespace.create(KubeClient.load({ kubeconfig }), 'rbac', env);
  await ns.apply({ apiVersion: 'v1', kind: 'ServiceAccount', metadata: { name: 'reader' } });
  await ns.kubectl(['create', 'role', 'reader', '--verb=list', '--resource=pods']);
  await ns.kubectl(['create', 'rolebinding', 'reader', '--role=reader', `--serviceaccount=${ns.name}:reader`]);
  const asReader = `--token=${await ns.kubectl(['create', 'token', 'reader'])}`;

  expect(await eventually(() => ns.kubectl([asReader, 'get', 'pods', '--output=name']))).toBe('');
  await expect(ns.kubectl([asReader, 'get', 'secrets'])).rejects.toThrow(/serviceaccount:.*reader.* cannot list/);
});
