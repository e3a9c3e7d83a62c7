import { resources } from '@configmapset/kube';
import { describe, expect } from 'vitest';
import { parse } from 'yaml';
import { release } from '../cluster/index.ts';
import { dryRun } from '../support/admission.ts';
import { example } from '../support/examples.ts';
import {
  busyboxPod,
  conditionOf,
  configMap,
  configMapSet,
  configMapSets,
  deployment,
  eventually,
  readFile,
  test,
} from '../support/index.ts';

const { configMaps, controllerRevisions } = resources;
/** Edits of a source do not move the generation, so a set says in its own way that it has seen them. */
const seen = (ns, name, sources, condition = 'Ready') =>
  ns.setWhere(
    name,
    (set) =>
      conditionOf(set, condition).status === 'True' &&
      sources.every(
        ({ metadata: { namespace, name: source, resourceVersion = '' } }) =>
          set.status.observedSources[`${namespace}/${source}`] === resourceVersion,
      ),
  );

describe.concurrent('content', () => {
  test('of the ConfigMap that a Deployment mounts already is canaried, and outlives that ConfigMap', async ({ ns }) => {
    const mounting = (mount) => ({
      container: { volumeMounts: [{ name: 'config', ...mount }] },
      spec: { volumes: [{ name: 'config', configMap: { name: 'app' } }] },
    });
    const set = configMapSet('app', {
      dataFrom: [{ configMapRef: { name: 'app' } }],
      containers: [{ name: 'main', mountPath: '/conf' }],
      effectPolicy: { type: 'HotUpdate' },
      updateStrategy: { partition: 1 },
    });
    const files = () => ns.readFiles('/conf/app.conf');
    await ns.applyAll(
      configMap('app', { 'app.conf': 'v1' }),
      set,
      deployment('app', { replicas: 2, ...mounting({ mountPath: '/conf' }) }),
    );
    await ns.readySet('app', 2);
    const bound = await dryRun(ns, busyboxPod('app', mounting({ mountPath: '/conf/app.conf', subPath: 'app.conf' })));
    expect(bound.printed).toContain('with subPath, which never sees an update. Mount the whole directory at /conf');

    await seen(ns, 'app', [await ns.apply(configMap('app', { 'app.conf': 'v2' }))]);
    expect(await files()).toEqual(['v1', 'v2']);
    await ns.patch(configMapSets, 'app', { spec: { updateStrategy: { partition: 0 } } });
    await ns.readySet('app', 2);
    expect(await files()).toEqual(['v2', 'v2']);

    await ns.delete(configMaps, 'app');
    await seen(ns, 'app', [{ metadata: { namespace: ns.name, name: 'app' } }], 'Stalled');
    await ns.delete(resources.pods, (await ns.pods())[0].metadata.name);
    await ns.readyPods(2);
    expect(await files()).toEqual(['v2', 'v2']);
  });

  test('makes one revision of edits that land together, and none of a label or of a bad source', async ({ ns }) => {
    const both = (text) =>
      Promise.all([configMap('a', { 'a.yaml': text }), configMap('b', { b: text })].map((each) => ns.apply(each)));
    const revisionCount = async () => (await ns.list(controllerRevisions)).length;
    await both('port: 1');
    await ns.apply(
      configMapSet('app', {
        dataFrom: [{ name: 'a' }, { name: 'b' }, { name: 'absent', optional: true }].map((configMapRef) => ({
          configMapRef,
        })),
        profiles: [{ file: 'a.yaml', schema: { properties: { port: { type: 'integer' } } } }],
      }),
    );
    await ns.readySet('app');

    const { status } = await seen(ns, 'app', await both('port: 2'));
    expect(await revisionCount()).toBe(2);
    expect(status.observedSources[`${ns.name}/absent`]).toBe('');
    const unmoved = { currentRevision: status.currentRevision, updateRevision: status.currentRevision };

    const labelled = await ns.patch(configMaps, 'a', { metadata: { labels: { team: 'web' } } });
    expect((await seen(ns, 'app', [labelled])).status).toMatchObject(unmoved);

    const invalid = await seen(ns, 'app', [await ns.apply(configMap('a', { 'a.yaml': 'port: secret' }))], 'Stalled');
    expect(invalid.status).toMatchObject(unmoved);
    expect(conditionOf(invalid, 'Stalled')).toMatchObject({
      reason: 'InvalidContent',
      message: expect.stringMatching(/^spec\.dataFrom\[0\].*file a\.yaml .*: port: must be of type integer/),
    });
    expect(JSON.stringify(invalid.status)).not.toContain('secret');

    await ns.delete(configMaps, 'a');
    const missing = await seen(ns, 'app', [{ metadata: { namespace: ns.name, name: 'a' } }], 'Stalled');
    expect(conditionOf(missing, 'Stalled').reason).toBe('SourceMissing');

    expect((await seen(ns, 'app', await both('port: 2'))).status).toMatchObject(unmoved);
    expect(await revisionCount()).toBe(2);
  });

  test("follows a profile in the control plane's namespace, in every set that uses it", async ({ ns, client }) => {
    const ref = { namespace: release.namespace, name: ns.name };
    // The namespace owns the profile, which so goes with it.
    const { metadata } = await client.get(resources.namespaces, { name: ns.name });
    const ownerReferences = [{ apiVersion: 'v1', kind: 'Namespace', name: ns.name, uid: metadata.uid }];
    const profile = (tls) => ({
      ...configMap(ref.name, { enforced: `tls: ${tls}` }),
      metadata: { ...ref, ownerReferences },
    });
    const set = (name, values = {}) =>
      configMapSet(name, {
        structuredData: { 'app.json': { name, ...values } },
        profiles: [{ file: 'app.json', configMapRef: ref }],
        containers: [{ name: 'main', mountPath: '/conf' }],
        effectPolicy: { type: 'HotUpdate' },
      });
    await ns.applyAll(profile('old'), set('one'), set('two'), busyboxPod('one'), busyboxPod('two'));
    await Promise.all(['one', 'two'].map((name) => ns.readySet(name, 1)));
    expect((await dryRun(ns, set('one', { tls: 'none' }))).printed).toMatch(/^Warning: .*tls.*enforce/);

    const edited = await ns.apply(profile('new'));

    for (const name of ['one', 'two']) {
      await seen(ns, name, [edited]);
      expect(JSON.parse(await readFile(await ns.readyPod(name), '/conf/app.json'))).toEqual({ name, tls: 'new' });
    }
  });

  test('of examples/kubelet-config reaches a DaemonSet, and a broken rule is refused', async ({ ns }) => {
    const name = 'kubelet-config';
    const change = (values) =>
      ns.kubectl([
        'patch',
        'cms',
        name,
        '--type=merge',
        '-p',
        JSON.stringify({ spec: { structuredData: { 'config.yaml': values } } }),
      ]);
    await ns.applyAll(await example(name));
    await ns.readySet(name, 1);

    await expect(change({ podsPerCore: 200 })).rejects.toThrow(
      'spec.structuredData[config.yaml]: file config.yaml: podsPerCore: must not be above maxPods (spec.profiles[0])',
    );
    await change({ maxPods: 96 });
    await ns.readySet(name, 1);

    const [pod] = await ns.pods();
    expect(parse(await readFile(pod, '/etc/kubelet/config.yaml'))).toMatchObject({
      kind: 'KubeletConfiguration',
      maxPods: 96,
      podPidsLimit: 4096,
      registerWithTaints: [{ key: 'example.com/unprepared', value: 'true', effect: 'NoExecute' }],
    });
    await eventually(async () =>
      expect(await ns.kubectl(['logs', `daemonset/${name}`, '-c', 'reader'])).toContain('maxPods: 96'),
    );
  });
});
