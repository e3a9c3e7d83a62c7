import { resources } from '@configmapset/kube';
import { describe, expect } from 'vitest';
import { clusterNodes } from '../cluster/machines.ts';
import { cutOffNode } from '../cluster/nodes.ts';
import {
  configMap,
  configMapSets,
  daemonSet,
  deployment,
  eventually,
  exec,
  httpGet,
  isReady,
  service,
  test,
} from '../support/index.ts';
import { controllerPods } from '../support/installation.ts';
import { bringBack } from '../support/nodes.ts';
import { failedSet, setSays, targetOf } from '../support/progress.ts';
import { adopted, journalingApp, reloadHook, servedVersions, versionedSet } from '../support/versioned-apps.ts';

const nodesOf = (pods) => [...new Set(pods.map(({ spec }) => spec.nodeName))];
const steer = (ns, name, updateStrategy) => ns.patch(configMapSets, name, { spec: { updateStrategy } });
const allServe = (ns, name, version) =>
  eventually(async () => expect(await servedVersions(ns, `app=${name}`)).toEqual(Array(3).fill(version)), {
    timeoutMs: 120_000,
  });

/** The ways in which an app gets its config. Each returns the object that holds a version. */
const byHook = (name) => (version) => versionedSet(version, { ...reloadHook, updateStrategy: undefined }, name);
const byConfigMap = (name) => (version) => configMap(name, { 'index.html': version });

describe.concurrent('on three nodes', () => {
  test.for(['rollout', 'restart'])("a DaemonSet's bad config reaches one node, under %s", async (auto, { ns }) => {
    const config = byConfigMap('app');
    await ns.applyAll(config('v1'), daemonSet('app', adopted('app', auto, journalingApp())));
    await ns.readySet('app', 3);
    const watcher = await ns.watchPods();

    await ns.apply(config('fatal'));
    const { status } = await failedSet(ns, 3);

    await allServe(ns, 'app', 'v1');
    const good = watcher.snapshots[0][0].spec.volumes.find(({ name }) => name === 'conf').configMap?.name;
    const hasBad = (pod) =>
      targetOf(pod)?.revision === status.updateRevision ||
      pod.spec.volumes.find(({ name }) => name === 'conf').configMap?.name !== good;
    expect(nodesOf(watcher.snapshots.flat().filter((pod) => pod.spec.nodeName && hasBad(pod)))).toHaveLength(1);
    expect(watcher.snapshots.map((pods) => pods.filter(isReady).length)).not.toContain(1);
  });

  test('pods reach each other across nodes, and a Service by its name', async ({ ns }) => {
    await ns.applyAll(versionedSet('v1'), daemonSet('app', journalingApp()), service('app'));
    const pods = await ns.readyPods(3);
    expect(nodesOf(pods)).toHaveLength(3);

    for (const [index, pod] of pods.entries()) {
      const next = pods[(index + 1) % pods.length];
      expect(await exec(pod, ['wget', '-qO-', `http://${next.status.podIP}:8080`])).toBe('v1');
      await eventually(async () => expect(await exec(pod, ['wget', '-qO-', 'http://app'])).toBe('v1'));
    }
  });
});

// One loss serves every case, since Kubernetes takes most of a minute to notice it.
test('a node that is lost in a rollout blocks nothing, and its pods converge when it returns', async ({
  ns,
  client,
  onTestFinished,
}) => {
  const busy = nodesOf((await controllerPods(client)).filter(isReady));
  const lost = clusterNodes().find(({ name }) => !busy.includes(name)).name;
  const spread = { topologySpreadConstraints: [spreadOverNodes('rolled')] };
  const config = {
    good: byHook('good'),
    bad: byHook('bad'),
    restarted: byConfigMap('restarted'),
    rolled: byConfigMap('rolled'),
  };
  await ns.applyAll(
    ...Object.values(config).map((each) => each('v1')),
    daemonSet('good', journalingApp()),
    daemonSet('bad', journalingApp()),
    daemonSet('restarted', adopted('restarted', 'restart', journalingApp())),
    deployment('rolled', adopted('rolled', 'rollout', journalingApp({ replicas: 3, spec: spread }))),
  );
  await Promise.all(Object.keys(config).map((name) => ns.readySet(name, 3)));

  // The pods on that node are the canaries. `picky` harms only the pods on the others.
  const priorityStrategy = { weightPriority: [{ weight: 1, matchSelector: { matchLabels: { first: 'yes' } } }] };
  for (const pod of await ns.pods()) {
    if (pod.spec.nodeName !== lost) await exec(pod, ['touch', '/journal/affected']);
    else await ns.patch(resources.pods, pod.metadata.name, { metadata: { labels: { first: 'yes' } } });
  }
  const updates = { good: 'v2', bad: 'picky', restarted: 'picky' };
  const inPlace = Object.keys(updates);
  await Promise.all(
    inPlace.map(async (name) => {
      await steer(ns, name, { priorityStrategy, canarySoakSeconds: 600 });
      await ns.apply(config[name](updates[name]));
      await setSays(ns, /^Soaking/, name);
    }),
  );

  onTestFinished(() => bringBack(client, lost));
  await cutOffNode(lost);
  for (const name of inPlace) await steer(ns, name, { canarySoakSeconds: name === 'good' ? 1 : 10 });
  await steer(ns, 'restarted', { readyTimeoutSeconds: 5 });
  await steer(ns, 'rolled', { canarySoakSeconds: 1, releaseWindowSeconds: 1 });
  await ns.apply(config.rolled('v2'));

  // Kubernetes still shows the canary as Ready.
  await setSays(ns, new RegExp(`until its node ${lost} answers`), 'good');
  const reachable = async (name) => (await ns.pods(`app=${name}`)).filter(({ spec }) => spec.nodeName !== lost);
  const answers = async (name) => Promise.all((await reachable(name)).map((pod) => httpGet(pod)));
  await Promise.all([
    ns.setWhere('good', ({ status }) => status.currentCustomVersion === 'v2', { timeoutMs: 180_000 }),
    eventually(async () => expect(await answers('rolled')).toEqual(['v2', 'v2', 'v2']), { timeoutMs: 180_000 }),
    ...['bad', 'restarted'].map(async (name) => {
      await ns.setWhere(name, ({ status }) => status.rollout.failure !== undefined, { timeoutMs: 180_000 });
      await eventually(async () => expect(await answers(name)).toEqual(['v1', 'v1']));
    }),
  ]);
  expect(await answers('good')).toEqual(['v2', 'v2']);
  await steer(ns, 'good', { canarySoakSeconds: 0 });
  await steer(ns, 'restarted', { readyTimeoutSeconds: null });
  await ns.apply(config.good('v3'));
  await ns.setWhere('good', ({ status }) => status.currentCustomVersion === 'v3');

  await bringBack(client, lost);
  const expected = { good: 'v3', bad: 'v1', restarted: 'v1', rolled: 'v2' };
  await Promise.all(Object.entries(expected).map(([name, version]) => allServe(ns, name, version)));
  await Promise.all(['bad', 'restarted'].map((name) => failedSet(ns, 3, name)));
  await Promise.all(['good', 'rolled'].map((name) => ns.readySet(name, 3)));
});

function spreadOverNodes(app) {
  const labelSelector = { matchLabels: { app } };
  return { topologyKey: 'kubernetes.io/hostname', maxSkew: 1, whenUnsatisfiable: 'ScheduleAnyway', labelSelector };
}
