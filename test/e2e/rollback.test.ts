import { ABORT_ANNOTATION, RETRY_ANNOTATION } from '@configmapset/api';
import { resources } from '@configmapset/kube';
import { describe, expect } from 'vitest';
import {
  busyboxPod,
  configMapSets,
  deployment,
  eventually,
  httpGet,
  isReady,
  readFile,
  restartCount,
  servingHttp,
  test,
} from '../support/index.ts';
import { failedSet, setSays, targetOf, verdictOf, versionOf } from '../support/progress.ts';
import {
  quickRestart,
  reloadHook,
  reloadingApp,
  servedVersions,
  startOnlyApp,
  versionedSet,
  watchingApp,
} from '../support/versioned-apps.ts';

const podsThatSaw = (watcher, version) =>
  new Set(
    watcher.snapshots
      .flat()
      .filter((pod) => versionOf(pod) === version)
      .map((pod) => pod.metadata.name),
  );
const annotate = (ns, annotations) => ns.patch(configMapSets, 'app', { metadata: { annotations } });

describe.concurrent('a bad config', () => {
  test('reaches one pod of ten and is taken back, whether it is rejected, sickens or crashes the app', async ({
    ns,
  }) => {
    // A pod that rejects a version stays Ready, so that no late report of that falls into the next version's turn.
    const effectPolicy = { ...reloadHook.effectPolicy, readiness: 'Serving' };
    const byDefault = (version) => versionedSet(version, { effectPolicy, updateStrategy: undefined });
    // The probe fails at once. Its time-out stretches the default soak, so that a late report from kubelet falls within it.
    const readinessProbe = { ...servingHttp(8080).readinessProbe, timeoutSeconds: 60 };
    const app = reloadingApp({ replicas: 10, container: { readinessProbe } });
    await ns.applyAll(byDefault('good'), deployment('app', app));
    await ns.readySet('app', 10);
    const watcher = await ns.watchPods();

    for (const [version, cause] of [
      ['rejected', /^TargetFailed: .*400/],
      ['sickly', /^PodUnready: /],
      ['fatal', /^(ContainerRestarted|PodUnready): /],
    ]) {
      const { metadata, spec } = await ns.apply(byDefault(version));
      const set = await failedSet(ns, 10);

      const victims = [...podsThatSaw(watcher, version)];
      expect(victims).toHaveLength(1);
      expect(verdictOf(set)).toMatch(cause);
      expect(verdictOf(set)).toContain(victims[0]);
      expect(set).toMatchObject({
        metadata: { generation: metadata.generation },
        spec,
        status: { currentCustomVersion: 'good', updateCustomVersion: version, updatedReplicas: 0 },
      });
      expect(await servedVersions(ns)).toEqual(Array(10).fill('good'));
      const tries = watcher.history(victims[0]).filter((pod) => versionOf(pod) === version);
      expect(new Set(tries.map((pod) => targetOf(pod).id)).size).toBe(1);
    }
    expect(watcher.peak((pod) => !isReady(pod))).toBe(1);
    expect((await ns.pods()).filter((pod) => restartCount(pod) > 0)).toHaveLength(1);
  });

  test('that has kept every pod down from the start gives way to its fix', async ({ ns }) => {
    const broken = versionedSet('broken', { data: { 'misnamed.html': 'broken' }, updateStrategy: undefined });
    await ns.applyAll(broken, deployment('app', watchingApp({ replicas: 3 })));
    await ns.setWhere('app', ({ status }) => status.updatedReplicas === 3 && status.readyReplicas === 0);
    await setSays(ns, /^PodUnavailable: .*is not Ready \(container main\)/);

    await ns.apply(versionedSet('fixed', { updateStrategy: undefined }));

    expect((await ns.readySet('app', 3)).status.currentCustomVersion).toBe('fixed');
    expect(await servedVersions(ns)).toEqual(['fixed', 'fixed', 'fixed']);
  });

  test('that crashes every app at its start, or never passes its check, gives way to its fix', async ({ ns }) => {
    const check = { command: ['sh', '-c', '! grep -q ^fatal $CMS_STAGED_PATH/index.html'] };
    const effects = { crashing: reloadHook.effectPolicy, checked: { ...reloadHook.effectPolicy, check } };
    const names = Object.keys(effects);
    const sets = (version) =>
      names.map((name) => versionedSet(version, { effectPolicy: effects[name], updateStrategy: undefined }, name));
    await ns.applyAll(...sets('fatal'), ...names.map((name) => busyboxPod(name, reloadingApp())));
    await setSays(ns, /^TargetFailed: .*pod checked did not take revision .*check/, 'checked');
    await eventually(async () => restartCount(await ns.get(resources.pods, 'crashing')) > 0);

    await ns.applyAll(...sets('fixed'));

    for (const name of names) expect((await ns.readySet(name, 1)).status.currentCustomVersion).toBe('fixed');
    expect(await servedVersions(ns)).toEqual(['fixed', 'fixed']);
  });

  test('can be aborted, is left in place under Pause, and is tried again on request', async ({ ns }) => {
    const soaking = (more) => versionedSet('v2', { updateStrategy: { canarySoakSeconds: 600, ...more } });
    await ns.applyAll(versionedSet('v1'), deployment('app', watchingApp({ replicas: 2 })));
    await ns.readySet('app', 2);
    await ns.apply(soaking({ failurePolicy: 'Pause' }));
    const { status } = await setSays(ns, /^Soaking: .*the canary app-\S+ is soaking until/);

    await annotate(ns, { [ABORT_ANNOTATION]: status.updateRevision });
    expect(verdictOf(await failedSet(ns, 2))).toMatch(/^Aborted: .*The rollout is paused/);
    expect(await servedVersions(ns)).toEqual(['v1', 'v2']);

    await ns.apply(soaking({ failurePolicy: 'Rollback' }));
    expect(verdictOf(await failedSet(ns, 2))).toContain('The pods are back on');
    expect(await servedVersions(ns)).toEqual(['v1', 'v1']);

    await ns.apply(soaking({ canarySoakSeconds: 1 }));
    expect((await failedSet(ns, 2)).status.updatedReplicas).toBe(0);
    await annotate(ns, { [RETRY_ANNOTATION]: 'once more' });
    await ns.readySet('app', 2);
    expect(await servedVersions(ns)).toEqual(['v2', 'v2']);
    await eventually(async () => {
      const events = await ns.kubectl(['events', '--for=configmapset/app']);
      for (const reason of ['RevisionFailed', 'RolledBack', 'CanaryPassed', 'RolloutComplete'])
        expect(events).toContain(reason);
    });
  });

  test('that has no canary is held to one pod by minReadySeconds, and fails when that one turns unready', async ({
    ns,
  }) => {
    const updateStrategy = { canarySoakSeconds: 0, minReadySeconds: 500 };
    await ns.applyAll(versionedSet('good', reloadHook), deployment('app', reloadingApp({ replicas: 2 })));
    await ns.readySet('app', 2);
    const watcher = await ns.watchPods();

    await ns.apply(versionedSet('sickly', { ...reloadHook, updateStrategy }));
    const set = await ns.setWhere(
      'app',
      ({ status }) => status.rollingState === 'rolloutFailed' && status.readyReplicas === 2,
    );

    expect(verdictOf(set)).toMatch(/^PodUnready: .*turned unready/);
    expect(podsThatSaw(watcher, 'sickly').size).toBe(1);
    expect(await servedVersions(ns)).toEqual(['good', 'good']);
  });
});

describe.concurrent('a pod that cannot be scheduled', () => {
  test('holds up neither the canary, the budget nor completion, and starts on its target if it ever runs', async ({
    ns,
  }) => {
    const set = (version) => versionedSet(version, { ...quickRestart, updateStrategy: { canarySoakSeconds: 1 } });
    const member = (name, spec) => busyboxPod(name, startOnlyApp({ labels: { app: 'app' }, spec }));
    const homeless = member('homeless', { nodeSelector: { disk: 'none' } });
    const late = member('late', { schedulingGates: [{ name: 'example.com/quota' }] });
    await ns.applyAll(set('v1'), homeless, late, member('running'));
    await ns.readySet('app', 1);

    await ns.apply(set('v2'));

    expect((await ns.readySet('app', 1)).status).toMatchObject({
      currentCustomVersion: 'v2',
      replicas: 3,
      updatedReplicas: 1,
      unreachableReplicas: 2,
    });
    expect((await ns.pods()).map((pod) => versionOf(pod))).toEqual(['v2', 'v2', 'v2']);
    expect(await httpGet(await ns.readyPod('running'))).toBe('v2');

    await ns.patch(resources.pods, 'late', { spec: { schedulingGates: null } });
    await ns.readySet('app', 2);
    expect(await readFile(await ns.readyPod('late'), '/journal/log')).toBe('start v2\n');
  });
});
