import { podKeys } from '@configmapset/api';
import { describe, expect } from 'vitest';
import {
  busyboxPod,
  configMapSet,
  deployment,
  eventually,
  httpGet,
  NGINX_CONFIG_DIR,
  nginxConfig,
  nginxDeployment,
  readFile,
  restartCount,
  service,
  test,
} from '../support/index.ts';
import { setSays } from '../support/progress.ts';

const keys = podKeys('app');
const annotation = (pod, key) => pod.metadata.annotations[keys[key]];
const hotSet = (version, updateStrategy = {}, more = {}) =>
  configMapSet('app', {
    customVersion: version,
    data: { 'app.conf': version },
    containers: [{ name: 'main', mountPath: '/conf' }],
    effectPolicy: { type: 'HotUpdate' },
    updateStrategy,
    ...more,
  });

describe.concurrent('a rollout', () => {
  test('follows a set, a pod and a change that are made with no pause between them', async ({ ns }) => {
    await ns.applyAll(hotSet('v1'), busyboxPod('app'), hotSet('v2'));

    const { status } = await ns.readySet('app', 1);
    expect(status).toMatchObject({
      currentRevision: status.updateRevision,
      currentCustomVersion: 'v2',
      updateCustomVersion: 'v2',
      replicas: 1,
      readyReplicas: 1,
      updatedReplicas: 1,
      updatedReadyReplicas: 1,
      expectedUpdatedReplicas: 1,
      rollingState: 'rolloutSucceed',
    });
    const pod = await ns.readyPod('app');
    expect(await readFile(pod, '/conf/app.conf')).toBe('v2');
    expect(pod.metadata.annotations).toMatchObject({
      [keys.updateRevision]: status.updateRevision,
      [keys.currentRevision]: status.updateRevision,
      [keys.updateCustomVersion]: 'v2',
      [keys.currentCustomVersion]: 'v2',
    });
  });

  test('rests at its partition, and a pod created meanwhile starts on the current revision', async ({ ns }) => {
    await ns.applyAll(hotSet('v1'), deployment('app', { replicas: 2 }));
    await ns.readySet('app', 2);

    await ns.apply(hotSet('v2', { partition: 1 }));
    const { status } = await ns.readySet('app', 2);
    expect(status).toMatchObject({ currentCustomVersion: 'v1', updatedReplicas: 1, expectedUpdatedReplicas: 1 });
    expect(await ns.readFiles('/conf/app.conf')).toEqual(['v1', 'v2']);

    const newcomer = await ns.apply(busyboxPod('newcomer', { labels: { app: 'app' } }));
    expect(annotation(newcomer, 'updateRevision')).toBe(status.currentRevision);
    expect(await ns.readySet('app', 3)).toMatchObject({ status: { updatedReplicas: 2, currentCustomVersion: 'v1' } });
  });

  test('gives each group its own budget and partition', async ({ ns }) => {
    const slowHook = { effectPolicy: { type: 'PostHook', postHook: { exec: [{ command: ['sleep', '1'] }] } } };
    const strategy = { matchLabelKeys: ['zone'], partition: 1, maxUnavailable: 1, canarySoakSeconds: 0 };
    const zones = ['a', 'b'];
    await ns.apply(hotSet('v1', strategy, slowHook));
    await ns.applyAll(...zones.map((zone) => deployment(`app-${zone}`, { replicas: 3, labels: { app: 'app', zone } })));
    await ns.readySet('app', 6);
    const watcher = await ns.watchPods();

    await ns.apply(hotSet('v2', strategy, slowHook));
    await ns.readySet('app', 6);

    const isMoving = (pod) => annotation(pod, 'updateRevision') !== annotation(pod, 'currentRevision');
    expect(watcher.peak(isMoving)).toBe(2);
    for (const zone of zones) {
      const inZone = (pod) => pod.metadata.labels.zone === zone;
      expect(watcher.peak((pod) => inZone(pod) && isMoving(pod))).toBe(1);
      expect(watcher.peak((pod) => inZone(pod) && annotation(pod, 'updateCustomVersion') === 'v2')).toBe(2);
      expect(await ns.readFiles('/conf/app.conf', `zone=${zone}`)).toEqual(['v1', 'v2', 'v2']);
    }
  });

  test('moves no pod while paused, and a new alias alone relabels the pods and reloads nothing', async ({ ns }) => {
    await ns.applyAll(hotSet('v1'), busyboxPod('app'));
    await ns.readySet('app', 1);
    const before = await ns.readyPod('app');

    await ns.apply(hotSet('v1', {}, { customVersion: 'stable' }));
    await eventually(async () => expect(annotation(await ns.readyPod('app'), 'currentCustomVersion')).toBe('stable'));
    await ns.apply(hotSet('v2', { paused: true }));
    await setSays(ns, /^Paused: /);
    expect(annotation(await ns.readyPod('app'), 'target')).toBe(annotation(before, 'target'));

    await ns.apply(hotSet('v2'));
    await ns.readySet('app', 1);
    expect(await readFile(before, '/conf/app.conf')).toBe('v2');
  });

  test('reloads nginx under steady requests, with none dropped and no restart', async ({ ns }) => {
    const web = (body) =>
      configMapSet('web', {
        data: { 'nginx.conf': nginxConfig(body) },
        containers: [{ name: 'main', mountPath: NGINX_CONFIG_DIR }],
        effectPolicy: { type: 'PostHook', postHook: { signal: [{ process: 'nginx' }] }, verify: { newWorkers: true } },
        updateStrategy: { canarySoakSeconds: 1 },
      });
    await ns.applyAll(web('one'), nginxDeployment('web', { replicas: 3 }));
    const front = await ns.apply(service('web'));
    await ns.readySet('web', 3);
    const traffic = await ns.steadyRequests(front);

    await ns.apply(web('two'));
    expect((await ns.readySet('web', 3)).status.verifiedReplicas).toBe(3);

    expect((await traffic.stop()).failures).toEqual([]);
    for (const pod of await ns.pods()) {
      expect(await httpGet(pod)).toBe('two');
      expect(restartCount(pod)).toBe(0);
    }
  });
});
