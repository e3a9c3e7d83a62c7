import { RECORD_ANNOTATION, STAMP_ANNOTATION } from '@configmapset/core/triggers';
import { resources } from '@configmapset/kube';
import { describe, expect } from 'vitest';
import { configMap, eventually, exec, podTemplate, secret, test, TestNamespace } from '../support/index.ts';
import { controllerMetric } from '../support/installation.ts';
import {
  applyRecorded,
  AUTO,
  CONFIG_MAPS,
  drainTriggers,
  envFrom,
  eventMessage,
  rollouts,
  SECRETS,
  stamps,
  workload,
} from '../support/triggers.ts';

const R = 'reloader.stakater.com';
const named = { [CONFIG_MAPS]: 'config' };
const volume = (source) => ({ spec: { volumes: [{ name: 'files', ...source }] } });
const envKey = (key) => ({
  container: { env: [{ name: 'K', valueFrom: { configMapKeyRef: { name: 'config', key } } }] },
});
const rolledOut = (ns, expected) =>
  eventually(async () => expect(await rollouts(ns)).toEqual(expected), { intervalMs: 250 });

describe.concurrent('triggers', () => {
  test('roll running pods of each kind once for changes that land together, and say why', async ({ ns, client }) => {
    const container = { envFrom: [{ configMapRef: { name: 'config' } }, { secretRef: { name: 'token' } }] };
    const kinds = ['Deployment', 'StatefulSet', 'DaemonSet'];
    const all = kinds.map((kind) => workload(kind.toLowerCase(), AUTO, { kind, replicas: 1, container }));
    await applyRecorded(ns, configMap('config', { A: '1' }), secret('token', { B: '1' }), ...all);
    await ns.readyPods(3);
    expect(await stamps(ns)).toEqual({});

    const sources = await ns.applyAll(configMap('config', { A: '2' }), secret('token', { B: 'hunter2' }));
    await eventually(
      async () => (await ns.pods()).filter(({ metadata }) => metadata.annotations?.[STAMP_ANNOTATION]).length === 3,
      { intervalMs: 250 },
    );
    for (const pod of await ns.readyPods(3)) expect(await exec(pod, ['sh', '-c', 'echo $A $B'])).toBe('2 hunter2\n');
    expect(await rollouts(ns)).toEqual({ deployment: 1, statefulset: 1, daemonset: 1 });
    expect(await eventMessage(ns, 'daemonset', 'TriggeredRestart')).toBe(
      'Restarting because ConfigMap config changed, Secret token changed.',
    );

    expect([await ns.get(resources.configMaps, 'config'), await ns.get(resources.secrets, 'token')]).toEqual(sources);
    const { managedFields } = (await ns.get(resources.statefulSets, 'statefulset')).metadata;
    expect(managedFields.find(({ manager }) => manager === 'configmapset-triggers').fieldsV1).toEqual({
      'f:metadata': { 'f:annotations': { [`f:${RECORD_ANNOTATION}`]: {} } },
      'f:spec': {
        'f:template': { 'f:metadata': { 'f:annotations': expect.objectContaining({ [`f:${STAMP_ANNOTATION}`]: {} }) } },
      },
    });
    expect(await controllerMetric(client, 'configmapset_trigger_restarts_total{kind="DaemonSet"}')).toBeGreaterThan(0);
  });

  test('follow named sources whole, and under auto only the keys that the pod consumes', async ({ ns, client }) => {
    const longest = `${'long.'.repeat(50)}est`;
    const binary = (k) => ({ ...configMap(longest, {}), binaryData: { k } });
    const items = (key) => ({ name: 'config', items: [{ key, path: 'file' }] });
    const init = { ...podTemplate('init', envKey('hot')).spec.containers[0], name: 'init' };
    const other = await TestNamespace.create(client, 'triggers-other');
    await applyRecorded(
      ns,
      configMap('config', { hot: '1', cold: '1' }),
      configMap('still', { k: '1' }),
      configMap('leaving', { k: '1' }),
      binary('/w=='),
      secret('token', { k: '1' }),
      workload('named', named, envKey('cold')),
      workload('binary', { 'trigger.k8s.io/triggering-configmaps': ` still , ${longest} ` }),
      workload('named-secret', { [SECRETS]: 'token' }),
      workload('volume', AUTO, volume({ secret: { secretName: 'token' } })),
      workload('projected', AUTO, volume({ projected: { sources: [{ configMap: items('hot') }] } })),
      workload('init', AUTO, { spec: { initContainers: [init] } }),
      workload('appears', AUTO, envFrom('coming', true)),
      workload('goes', AUTO, envFrom('leaving', true)),
      workload('cold-env', AUTO, envKey('cold')),
      workload('cold-item', AUTO, volume({ configMap: items('cold') })),
      workload('still', AUTO, envFrom('still')),
    );
    await ns.apply(workload('not-opted-in', {}, envFrom('config')));

    await other.apply(configMap('still', { k: '2' }));
    await ns.patch(resources.configMaps, 'still', { metadata: { labels: { a: 'b' }, annotations: { a: 'b' } } });
    await ns.patch(resources.deployments, 'still', { metadata: { labels: { a: 'b' }, annotations: named } });
    await ns.patch(resources.deployments, 'still', { metadata: { annotations: { [CONFIG_MAPS]: null } } });
    await ns.applyAll(configMap('config', { hot: '2', cold: '1' }), binary('/g=='), secret('token', { k: '2' }));
    await ns.apply(configMap('coming', {}));
    await ns.delete(resources.configMaps, 'leaving');
    await ns.patch(resources.deployments, 'not-opted-in', { metadata: { annotations: AUTO } });
    await drainTriggers(ns);
    await other.close();
    const restarted = ['named', 'binary', 'named-secret', 'volume', 'projected', 'init', 'appears', 'goes'];
    await rolledOut(ns, Object.fromEntries(restarted.map((name) => [name, 1])));
  });

  test('hold back for a missing source and a pause, delete no OnDelete pod, and say why', async ({ ns }) => {
    const onDelete = workload('on-delete', named, { kind: 'StatefulSet', replicas: 1 });
    onDelete.spec.updateStrategy = { type: 'OnDelete' };
    const needy = workload('needy', named, envFrom('needed'));
    await applyRecorded(
      ns,
      configMap('config', { k: '1' }),
      configMap('needed', {}),
      needy,
      workload('paused', named),
      onDelete,
    );
    const { metadata } = await ns.readyPod('on-delete-0');
    await ns.patch(resources.deployments, 'paused', { spec: { paused: true } });
    await ns.delete(resources.configMaps, 'needed');
    await ns.apply(configMap('config', { k: '2' }));

    expect(await eventMessage(ns, 'needy', 'TriggerSourceMissing')).toContain('ConfigMap needed does not exist');
    expect(await eventMessage(ns, 'paused', 'TriggerPaused')).toContain('ConfigMap config changed');
    expect(await eventMessage(ns, 'on-delete', 'TriggerOnDelete')).toContain('delete the pods');
    expect(Object.keys(await stamps(ns))).toEqual(['on-delete']);

    await ns.patch(resources.deployments, 'paused', { spec: { paused: false } });
    await ns.apply(configMap('needed', {}));
    await rolledOut(ns, { needy: 1, paused: 1, 'on-delete': 1 });
    expect((await ns.pods()).map((pod) => pod.metadata.uid)).toEqual([metadata.uid]);
  });

  test("add no rollout to the workload's own, nor to a replace that removes their keys", async ({ ns }) => {
    const upgraded = (name) => workload(name, named, { annotations: { chart: '2' } });
    const names = ['config-first', 'template-first', 'replaced'];
    await applyRecorded(ns, configMap('config', { k: '1' }), ...names.map((name) => workload(name, named)));
    await ns.applyAll(upgraded('template-first'), configMap('config', { k: '2' }), upgraded('config-first'));
    const replace = () => ns.kubectl(['replace', '-f-'], JSON.stringify(workload('replaced', named)));
    await replace();
    expect(await eventMessage(ns, 'config-first', 'TriggerAbsorbed')).toContain('ConfigMap config changed');
    await rolledOut(ns, { 'config-first': 1, 'template-first': 2, replaced: 1 });

    await replace();
    await drainTriggers(ns);
    expect(Object.keys(await stamps(ns))).toEqual(['template-first']);
  });

  test('spread the restarts of a shared source at the rate of the chart', async ({ ns }) => {
    const all = Array.from({ length: 8 }, (_, index) => workload(`web-${index}`, named));
    await applyRecorded(ns, configMap('config', { k: '1' }), ...all);
    await ns.apply(configMap('config', { k: '2' }));
    await rolledOut(ns, Object.fromEntries(all.map(({ metadata }) => [metadata.name, 1])));
    const times = Object.values(await stamps(ns)).map((stamp) => Date.parse(stamp));
    // Five may go at once, and then one a second. A slow machine only widens the spread.
    expect(Math.max(...times) - Math.min(...times)).toBeGreaterThan(2500);
  });

  test("honour Reloader's annotations", async ({ ns }) => {
    const sources = (k) => [
      configMap('plain', { k }),
      configMap('marked', { k }, { [`${R}/match`]: 'true' }),
      configMap('ignored', { k }, { [`${R}/ignore`]: 'true' }),
      secret('token-1', { k }),
    ];
    const token = volume({ secret: { secretName: 'token-1' } });
    const auto = { [`${R}/auto`]: 'true' };
    await applyRecorded(
      ns,
      ...sources('1'),
      workload('auto', auto, envFrom('plain')),
      workload('search', { [`${R}/search`]: 'true' }, envFrom('marked')),
      workload('pattern', { [`secret.${R}/reload`]: 'other, token-\\d+' }),
      workload('listed', { [`configmap.${R}/reload`]: 'plain' }),
      workload('typed', { [`secret.${R}/auto`]: 'true' }, token),
      workload('other-type', { [`configmap.${R}/auto`]: 'true' }, token),
      workload('unmarked', { [`${R}/search`]: 'true' }, envFrom('plain')),
      workload('ignoring', auto, envFrom('ignored')),
      workload('anchored', { [`configmap.${R}/reload`]: 'lai.' }),
      workload(
        'excluding',
        { ...auto, [`configmaps.exclude.${R}/reload`]: 'plain', [`secrets.exclude.${R}/reload`]: 'token-1' },
        { ...token, ...envFrom('plain') },
      ),
    );
    await ns.applyAll(...sources('2'));
    await drainTriggers(ns);
    await rolledOut(ns, { auto: 1, search: 1, pattern: 1, listed: 1, typed: 1 });
  });
});
