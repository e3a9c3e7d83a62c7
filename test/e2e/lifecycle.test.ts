import { resources } from '@configmapset/kube';
import { describe, expect } from 'vitest';
import { startGatekeeper } from '../support/gatekeeper.ts';
import {
  busyboxPod,
  deployment,
  eventually,
  httpGet,
  isReady,
  readFile,
  restartCount,
  service,
  test,
} from '../support/index.ts';
import { isHeld, setSays, stateOf } from '../support/progress.ts';
import { quickRestart, servedVersions, startOnlyApp, versionedSet, watchingApp } from '../support/versioned-apps.ts';

const FINALIZER = 'example.com/balancer';
const quickDrain = { type: 'HotUpdate', restart: { gracePeriodSeconds: 1 } };
const edit = (ns, metadata, name = 'app') => ns.patch(resources.pods, name, { metadata });
const podWhere = (ns, check, name = 'app') =>
  eventually(async () => {
    const pod = await ns.get(resources.pods, name);
    return check(pod) && pod;
  });

describe.concurrent('a lifecycle hook', () => {
  test('takes the pod out of its EndpointSlice before its files change, and puts it back', async ({
    ns,
    onTestFinished,
  }) => {
    const gates = await startGatekeeper(onTestFinished);
    const lifecycle = { inPlaceUpdate: { markPodNotReady: true } };
    const isEndpoint = async () => (await ns.list(resources.endpointSlices))[0].endpoints[0].conditions.ready;
    await ns.applyAll(versionedSet('v1'), busyboxPod('app', watchingApp()), service('app'));
    await ns.readySet('app', 1);
    await eventually(isEndpoint);

    await ns.apply(versionedSet('v2', { lifecycle, effectPolicy: { ...quickDrain, check: gates.check('publish') } }));
    await gates.asked('publish');
    expect(await isEndpoint()).toBe(false);
    expect(await servedVersions(ns)).toEqual(['v1']);
    gates.answer('publish', 200);

    await ns.readySet('app', 1);
    await eventually(isEndpoint);
    expect(await servedVersions(ns)).toEqual(['v2']);
  });

  test('keeps a pod in PreparingUpdate until its label and finalizer are gone, and in Updated until they are back', async ({
    ns,
  }) => {
    const lifecycle = { inPlaceUpdate: { labelsHandler: { balanced: 'true' }, finalizersHandler: [FINALIZER] } };
    const set = (version) => versionedSet(version, { ...quickRestart, lifecycle });
    const expectWait = async (verdict, state, version) => {
      await setSays(ns, verdict);
      const pod = await podWhere(ns, (each) => stateOf(each) === state && isReady(each));
      expect(await httpGet(pod)).toBe(version);
      await ns.setWhere('app', (each) => each.status.availableReplicas === 0 && each.status.readyReplicas === 1);
    };
    await ns.applyAll(set('v1'), busyboxPod('app', startOnlyApp()));
    await edit(ns, { labels: { balanced: 'true' }, finalizers: [FINALIZER] });
    try {
      await ns.readySet('app', 1);
      const watcher = await ns.watchPods();

      await ns.apply(set('v2'));
      await expectWait(/^LifecycleHook: .*removal of its label balanced=true and finalizer/, 'PreparingUpdate', 'v1');
      await edit(ns, { labels: { balanced: null } });
      await expectWait(/^LifecycleHook: .*removal of its finalizer example.com/, 'PreparingUpdate', 'v1');
      await edit(ns, { finalizers: null });
      await expectWait(/^LifecycleHook: .*return of its label balanced=true and finalizer/, 'Updated', 'v2');
      await edit(ns, { finalizers: [FINALIZER] });
      await expectWait(/^LifecycleHook: .*return of its label balanced=true$/, 'Updated', 'v2');
      await edit(ns, { labels: { balanced: 'true' } });
      await ns.readySet('app', 1);

      const states = () =>
        watcher
          .history('app')
          .map(stateOf)
          .filter((state, index, all) => state !== all[index - 1]);
      await eventually(() => expect(states()).toEqual(['Normal', 'PreparingUpdate', 'Updating', 'Updated', 'Normal']));
      expect(restartCount(await ns.readyPod('app'))).toBe(1);
    } finally {
      await edit(ns, { finalizers: null });
    }
  });

  test('keeps a pod in PreparingDelete until its label is gone, and frees it if the change is withdrawn', async ({
    ns,
  }) => {
    const set = (version) =>
      versionedSet(version, {
        effectPolicy: { ...quickDrain, type: 'Recreate' },
        lifecycle: { preDelete: { markPodNotReady: true, labelsHandler: { balanced: 'true' } } },
      });
    await ns.applyAll(set('v1'), deployment('app', startOnlyApp()));
    await ns.readySet('app', 1);
    const [{ metadata }] = await ns.pods();
    await edit(ns, { labels: { balanced: 'true' } }, metadata.name);
    const prepared = () => podWhere(ns, (pod) => stateOf(pod) === 'PreparingDelete' && !isReady(pod), metadata.name);

    await ns.apply(set('v2'));
    await prepared();
    await ns.apply(set('v1'));
    await ns.readySet('app', 1);
    const freed = await ns.readyPod(metadata.name);
    expect([stateOf(freed), isHeld(freed), restartCount(freed)]).toEqual(['Normal', false, 0]);

    await ns.apply(set('v2'));
    await setSays(ns, /^LifecycleHook: .*removal of its label balanced=true/);
    expect((await prepared()).metadata.deletionTimestamp).toBeUndefined();
    await edit(ns, { labels: { balanced: null } }, metadata.name);
    await ns.readySet('app', 1);
    expect((await ns.pods()).map((pod) => pod.metadata.uid)).not.toContain(metadata.uid);
    expect(await servedVersions(ns)).toEqual(['v2']);
  });

  test('of one set keeps its hold on a pod when another set releases its own', async ({ ns }) => {
    const names = ['first', 'second'];
    const set = (name, version) =>
      versionedSet(
        version,
        {
          selector: { matchLabels: { app: 'app' } },
          containers: [{ name: 'main', mountPath: `/${name}` }],
          effectPolicy: quickDrain,
          lifecycle: { inPlaceUpdate: { markPodNotReady: true, labelsHandler: { [name]: 'true' } } },
        },
        name,
      );
    const bothReady = () => Promise.all(names.map((name) => ns.readySet(name, 1)));
    await ns.applyAll(...names.map((name) => set(name, 'v1')));
    await ns.apply(busyboxPod('app', { labels: { first: 'true', second: 'true' } }));
    await bothReady();
    await ns.applyAll(...names.map((name) => set(name, 'v2')));
    await podWhere(ns, (pod) => names.every((name) => isHeld(pod, name)) && !isReady(pod));

    await edit(ns, { labels: { first: null } });
    await setSays(ns, /return of its label first/, 'first');
    await edit(ns, { labels: { first: 'true' } });
    const agentIsReady = ({ status }, name) => status.initContainerStatuses.find((each) => each.name === name).ready;
    const pod = await podWhere(ns, (each) => agentIsReady(each, 'cms-first'));
    expect([isHeld(pod, 'first'), isHeld(pod, 'second'), isReady(pod)]).toEqual([false, true, false]);
    expect(stateOf(pod)).toBe('PreparingUpdate');
    expect(await Promise.all(names.map((name) => readFile(pod, `/${name}/index.html`)))).toEqual(['v2', 'v1']);

    await ns.apply(set('second', 'v1'));
    await bothReady();
    expect(stateOf(await ns.readyPod('app'))).toBe('Normal');
  });
});
