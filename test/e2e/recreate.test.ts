import { resources } from '@configmapset/kube';
import { describe, expect } from 'vitest';
import {
  deployment,
  disruptionBudget,
  eventually,
  isReady,
  restartCount,
  statefulSet,
  test,
} from '../support/index.ts';
import { failedSet, verdictOf, versionOf } from '../support/progress.ts';
import { renderingApp, servedVersions, versionedSet } from '../support/versioned-apps.ts';

const recreating = (version, strategy = {}) =>
  versionedSet(version, {
    containers: [{ name: 'render', mountPath: '/conf' }],
    effectPolicy: { type: 'Recreate' },
    updateStrategy: { canarySoakSeconds: 0, ...strategy },
  });
const isLive = (pod) => !pod.metadata.deletionTimestamp;

describe.concurrent('Recreate', () => {
  test('keeps the partition exact while the workload scales up and down', async ({ ns }) => {
    const scale = (replicas) => ns.patch(resources.deployments, 'app', { spec: { replicas } });
    await ns.applyAll(recreating('v1'), deployment('app', renderingApp({ replicas: 3 })));
    await ns.readySet('app', 3);
    const watcher = await ns.watchPods();
    const evicted = () => eventually(() => !watcher.snapshots.at(-1).every(isLive), { intervalMs: 10 });

    await ns.apply(recreating('v2', { partition: 2 }));
    await evicted();
    await scale(4);
    expect(verdictOf(await ns.readySet('app', 4))).toMatch(/^AtPartition: 2 of 4 pods/);
    expect(await servedVersions(ns)).toEqual(['v1', 'v1', 'v2', 'v2']);
    expect(watcher.peak((pod) => versionOf(pod) === 'v2')).toBe(2);
    expect(Math.min(...watcher.snapshots.map((pods) => pods.filter(isReady).length))).toBe(2);

    await eventually(() => watcher.snapshots.at(-1).every(isLive));
    await ns.apply(recreating('v2'));
    await evicted();
    await scale(2);
    expect((await ns.readySet('app', 2)).status.currentCustomVersion).toBe('v2');
    expect(await servedVersions(ns)).toEqual(['v2', 'v2']);
  });

  test('fixes a fleet that is wholly down despite its broken budget, and takes a bad config back', async ({ ns }) => {
    const budget = disruptionBudget('app', 1);
    const set = (version) => recreating(version, { canarySoakSeconds: 1 });
    await ns.applyAll(set('fatal-1'), statefulSet('app', renderingApp({ replicas: 2 })), budget);
    await eventually(async () => (await ns.pods()).filter((pod) => restartCount(pod, 'render') > 0).length === 2);

    await ns.apply(set('good'));
    await ns.readySet('app', 2);
    expect(await servedVersions(ns)).toEqual(['good', 'good']);

    const watcher = await ns.watchPods();
    await ns.apply(set('fatal-2'));
    expect(verdictOf(await failedSet(ns, 2))).toMatch(/^ContainerRestarted: .*container render of pod app-/);
    expect(await servedVersions(ns)).toEqual(['good', 'good']);
    expect(watcher.peak((pod) => !isReady(pod))).toBe(1);
  });
});
