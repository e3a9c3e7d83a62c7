import { mkdir, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { ALLOW_DELETE_ANNOTATION } from '@configmapset/api';
import { resources } from '@configmapset/kube';
import { describe, expect } from 'vitest';
import { dryRun } from '../support/admission.ts';
import { busyboxPod, configMapSet, configMapSets, deployment, eventually, readFile, test } from '../support/index.ts';

const set = configMapSet('app', { data: { 'app.conf': 'v1' }, containers: [{ name: 'main', mountPath: '/conf' }] });
/** Admitted and counted as any other, but it never starts, which saves the test that time. */
const pendingPod = (name) => busyboxPod(name, { labels: { app: 'app' }, spec: { nodeSelector: { no: 'node' } } });
const allIsGone = (ns) =>
  eventually(async () => {
    expect(await ns.list(configMapSets)).toEqual([]);
    expect(await ns.list(resources.configMaps, 'configmapset.kruise.io/set')).toEqual([]);
    expect(await ns.list(resources.controllerRevisions)).toEqual([]);
  });

describe.concurrent('deleting a set', () => {
  test('is refused while pods use it, and succeeds once they are gone', async ({ ns }) => {
    await ns.applyAll(set, pendingPod('one'), pendingPod('two'));

    await expect(ns.kubectl(['delete', 'cms', 'app'])).rejects.toThrow('ConfigMapSet app is in use by pods one, two.');
    await ns.delete(resources.pods, 'one');
    await expect(ns.kubectl(['delete', 'cms', '--all'])).rejects.toThrow('is in use by pod two.');
    await ns.delete(resources.pods, 'two');
    await ns.delete(configMapSets, 'app');

    await allIsGone(ns);
  });

  test('with allow-delete keeps the hub for the last pod, and admits new pods without an agent', async ({ ns }) => {
    await ns.applyAll(set, pendingPod('old'));
    await ns.kubectl(['annotate', 'cms', 'app', `${ALLOW_DELETE_ANNOTATION}=true`]);

    await ns.delete(configMapSets, 'app');

    await eventually(async () => {
      const { object, printed } = await dryRun(ns, pendingPod('new'));
      expect(printed).toBe('Warning: ConfigMapSet app is being deleted, and is not injected');
      expect(object.spec.initContainers).toBeUndefined();
    });
    expect((await ns.apply(pendingPod('new'))).spec.initContainers).toBeUndefined();
    expect((await ns.get(resources.configMaps, 'app-hub')).metadata.deletionTimestamp).toBeUndefined();
    await ns.delete(resources.pods, 'old');
    await allIsGone(ns);
  });

  test('with its Deployment, by helm uninstall, succeeds as helm install did', async ({ ns, onTestFinished }) => {
    const chart = await mkdtemp(join(tmpdir(), 'chart-'));
    onTestFinished(() => rm(chart, { recursive: true }));
    await mkdir(join(chart, 'templates'));
    await writeFile(join(chart, 'Chart.yaml'), '{apiVersion: v2, name: app, version: 1.0.0}');
    for (const object of [set, deployment('app')])
      await writeFile(join(chart, 'templates', `${object.kind}.yaml`), JSON.stringify(object, null, 1));

    await ns.helm(['install', 'app', chart, '--wait', '--timeout=2m']);
    const [pod] = await ns.readyPods(1);
    expect(await readFile(pod, '/conf/app.conf')).toBe('v1');

    await ns.helm(['uninstall', 'app']);
    await allIsGone(ns);
  });
});
