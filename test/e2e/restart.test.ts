import { podKeys } from '@configmapset/api';
import { resources } from '@configmapset/kube';
import { describe, expect } from 'vitest';
import { baseImages } from '../cluster/index.ts';
import { readShape } from '../cluster/shape.ts';
import {
  busyboxPod,
  deployment,
  disruptionBudget,
  eventually,
  isReady,
  podTemplate,
  readFile,
  restartCount,
  service,
  statefulSet,
  test,
} from '../support/index.ts';
import { failedSet, isHeld, setSays, verdictOf, versionOf } from '../support/progress.ts';
import { sideLoadBusybox } from '../support/side-load.ts';
import { quickRestart, servedVersions, startOnlyApp, versionedSet } from '../support/versioned-apps.ts';

const restarting = (version, strategy = {}) =>
  versionedSet(version, { ...quickRestart, updateStrategy: { canarySoakSeconds: 0, ...strategy } });
const main = (pod) => pod.status.containerStatuses.find(({ name }) => name === 'main');
const identity = (pod) => [pod.metadata.uid, pod.spec.nodeName, pod.status.podIP, main(pod).imageID];
const journal = async (pod) => (await readFile(pod, '/journal/log')).trim().split('\n');

describe.concurrent('ReStart', () => {
  test("drains a pod only for a Service, and leaves the wait to the app's own preStop sleep", async ({ ns }) => {
    const set = (version) => versionedSet(version, { effectPolicy: { type: 'ReStart' } });
    const container = { lifecycle: { preStop: { sleep: { seconds: 5 } } } };
    await ns.applyAll(set('v0'), deployment('app', startOnlyApp({ replicas: 2, container })));
    await ns.readySet('app', 2);
    const stepsOf = async (version) => {
      const watcher = await ns.watchPods();
      await ns.apply(set(version));
      await ns.readySet('app', 2);
      expect(await servedVersions(ns)).toEqual([version, version]);
      const has = (step) => (pod) => pod.metadata.annotations[podKeys('app').record].includes(`"step":"${step}"`);
      return ['Draining', 'Drained'].filter((step) => watcher.peak(has(step)) > 0);
    };
    expect(await stepsOf('v1')).toEqual([]);

    const traffic = await ns.steadyRequests(await ns.apply(service('app')), { intervalMs: 50 });
    expect(await stepsOf('v2')).toEqual(['Draining']);
    expect((await traffic.stop()).failures).toEqual([]);
  });

  test(
    'restarts only the named container, five times in a row, and no request fails',
    { timeout: 300_000 },
    async ({ ns }) => {
      const workloads = { stateless: deployment, stateful: statefulSet };
      const kinds = Object.keys(workloads);
      // kube-proxy may take a second to hear that a pod has left.
      const set = (version) =>
        versionedSet(version, {
          effectPolicy: { restart: { gracePeriodSeconds: 2 } },
          updateStrategy: { canarySoakSeconds: 0, matchLabelKeys: ['kind'] },
        });
      await ns.apply(set('v0'));
      const fronts = [];
      for (const [kind, workloadOf] of Object.entries(workloads)) {
        const workload = workloadOf(kind, startOnlyApp({ replicas: 2, labels: { app: 'app', kind } }));
        workload.spec.template.spec.containers.push({ ...podTemplate('').spec.containers[0], name: 'neighbour' });
        await ns.apply(workload);
        fronts.push(await ns.apply({ ...service(kind), spec: { ...service(kind).spec, selector: { kind } } }));
      }
      await ns.readySet('app', 4);
      const before = await ns.pods();
      const watcher = await ns.watchPods();
      const traffic = await Promise.all(
        fronts.map((front) => ns.steadyRequests(front, { intervalMs: 50, maxSeconds: 300 })),
      );

      const versions = ['v1', 'v2', 'v3', 'v4', 'v5'];
      for (const [index, version] of versions.entries()) {
        await ns.apply(set(version));
        await ns.readySet('app', 4);
        expect(await servedVersions(ns)).toEqual(Array(4).fill(version));
        for (const pod of await ns.pods()) {
          expect(restartCount(pod)).toBe(index + 1);
          expect(pod.spec.containers[0].image).toMatch(/\/busybox:test-cms-[0-9a-f]{12}@sha256:[0-9a-f]{64}$/);
        }
      }

      for (const each of traffic) expect((await each.stop()).failures).toEqual([]);
      const after = await ns.pods();
      expect(after.map(identity)).toEqual(before.map(identity));
      for (const pod of after) {
        expect([restartCount(pod, 'neighbour'), restartCount(pod, 'cms-app')]).toEqual([0, 0]);
        expect(await journal(pod)).toEqual(['start v0', ...versions.flatMap((each) => ['stop', `start ${each}`])]);
      }
      for (const kind of kinds) {
        expect(watcher.peak((pod) => pod.metadata.labels.kind === kind && (isHeld(pod) || !isReady(pod)))).toBe(1);
      }
      expect(watcher.peak((pod) => main(pod).state.waiting?.reason === 'CrashLoopBackOff')).toBe(0);
    },
  );

  test('fixes containers in CrashLoopBackOff at once, and takes a crashing config back from its canary', async ({
    ns,
  }) => {
    const set = (version) => restarting(version, { canarySoakSeconds: 2 });
    await ns.applyAll(set('fatal-1'), deployment('app', startOnlyApp({ replicas: 2 })));
    // From its second restart on, kubelet lets a container wait for 20 s or more.
    const backsOff = (pod) => restartCount(pod) >= 2 && !main(pod).state.running;
    await eventually(async () => (await ns.pods()).filter(backsOff).length === 2, { timeoutMs: 90_000 });
    const watcher = await ns.watchPods();

    await ns.apply(set('good'));
    await ns.readySet('app', 2);

    expect(await servedVersions(ns)).toEqual(['good', 'good']);
    // The second follows only once the first runs the fix.
    expect(watcher.peak((pod) => versionOf(pod) === 'good' && !main(pod).state.running)).toBe(1);
    for (const pod of await ns.pods()) {
      const { state, lastState } = main(pod);
      expect(Date.parse(state.running.startedAt)).toBeLessThan(Date.parse(lastState.terminated.finishedAt) + 20_000);
    }

    await ns.apply(set('fatal-2'));
    expect(verdictOf(await failedSet(ns, 2))).toMatch(/^ContainerRestarted: .*container main of pod app-/);
    expect(await servedVersions(ns)).toEqual(['good', 'good']);
    const journals = await Promise.all((await ns.pods()).map(journal));
    expect(journals.filter((lines) => lines.includes('start fatal-2'))).toHaveLength(1);
  });

  test('copes with digests, long tags, imagePullPolicy Always and a native sidecar', async ({ ns }) => {
    await ns.apply(busyboxPod('sample', { optIn: false }));
    const { imageID } = main(await ns.readyPod('sample'));
    const [idle] = podTemplate('').spec.containers;
    const containers = [
      { ...idle, imagePullPolicy: 'Always' },
      { ...idle, name: 'digest', image: imageID },
      { ...idle, name: 'long-tag', image: imageID.replace('@', `:${'x'.repeat(128)}@`) },
    ];
    // An older kubelet does not restart one for a new image, and the planner knows that.
    const initContainers =
      readShape().kubernetes < '1.32' ? [] : [{ ...idle, name: 'native', restartPolicy: 'Always' }];
    const names = [...containers, ...initContainers].map(({ name }) => name);
    const set = (version) =>
      versionedSet(version, { ...quickRestart, containers: names.map((name) => ({ name, mountPath: '/conf' })) });
    await ns.applyAll(set('v1'), busyboxPod('app', { spec: { containers, initContainers } }));
    await ns.readySet('app', 1);

    await ns.apply(set('v2'));
    await ns.readySet('app', 1);

    const pod = await ns.readyPod('app');
    expect([...names, 'cms-app'].map((name) => restartCount(pod, name))).toEqual([...names.map(() => 1), 0]);
    expect(pod.status.containerStatuses.map((status) => status.imageID)).toEqual([imageID, imageID, imageID]);
  });

  test('serves two sets that change together, and a change that overtakes a restart', async ({ ns }) => {
    const updateStrategy = { canarySoakSeconds: 2 };
    const first = (version) => versionedSet(version, { ...quickRestart, updateStrategy });
    const more = { selector: { matchLabels: { app: 'app' } }, containers: [{ name: 'main', mountPath: '/more' }] };
    const second = (version) => versionedSet(version, { ...quickRestart, ...more, updateStrategy }, 'second');
    const command = ['sh', '-c', 'trap "exit 0" TERM; cat /conf/index.html /more/index.html > /read; sleep inf & wait'];
    const bothReady = () => Promise.all(['app', 'second'].map((name) => ns.readySet(name, 1)));
    await ns.applyAll(first('a1'), second('b1'), busyboxPod('app', { container: { command } }));
    await bothReady();
    const watcher = await ns.watchPods();

    await ns.applyAll(first('a2'), second('b2'));
    await eventually(() => watcher.peak((pod) => pod.spec.containers[0].image !== baseImages.busybox) > 0);
    await ns.apply(first('a3'));
    await bothReady();

    const pod = await ns.readyPod('app');
    expect(await readFile(pod, '/read')).toBe('a3b2');
    expect([isHeld(pod), isHeld(pod, 'second')]).toEqual([false, false]);
  });

  test('takes no more pods out of service than a PodDisruptionBudget allows', async ({ ns }) => {
    const budget = (minAvailable) => disruptionBudget('careful', minAvailable, 'app');
    await ns.applyAll(restarting('v1'), deployment('app', startOnlyApp({ replicas: 2 })), budget(2));
    await ns.readySet('app', 2);
    const watcher = await ns.watchPods();

    await ns.apply(restarting('v2', { maxUnavailable: '100%' }));
    await setSays(ns, /^DisruptionBudget: .*PodDisruptionBudget careful does not allow pod app-/);
    expect(watcher.peak(isHeld)).toBe(0);
    await ns.apply(budget(1));
    await ns.readySet('app', 2);

    expect(await servedVersions(ns)).toEqual(['v2', 'v2']);
    expect(watcher.peak((pod) => isHeld(pod) || !isReady(pod))).toBe(1);
  });

  test('names an image policy that refuses the new spelling, and goes on when it is lifted', async ({ ns }) => {
    const policy = `
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: ${ns.name}}
spec:
  matchConstraints:
    namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: ${ns.name}}}
    resourceRules: [{apiGroups: [''], apiVersions: [v1], operations: [UPDATE], resources: [pods]}]
  validations:
  - {expression: 'object.spec.containers[0].image == oldObject.spec.containers[0].image', message: images are frozen}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: ${ns.name}}
spec: {policyName: ${ns.name}, validationActions: [Deny]}
`;
    await ns.kubectl(['apply', '-f-'], policy);
    try {
      await ns.applyAll(restarting('v1'), busyboxPod('app', startOnlyApp()));
      await ns.readySet('app', 1);
      const trial = ['set', 'image', 'pod/app', 'main=other', '--dry-run=server'];
      await eventually(() => expect(ns.kubectl(trial)).rejects.toThrow('images are frozen'));
      await ns.apply(restarting('v2'));
      await setSays(ns, /^PodWriteRefused: .*images are frozen/);
    } finally {
      await ns.kubectl(['delete', '-f-'], policy);
    }

    await ns.readySet('app', 1);
    expect(await journal(await ns.readyPod('app'))).toEqual(['start v1', 'stop', 'start v2']);
  });

  test('replaces a pod whose image was side-loaded, unless it has no owner', async ({ ns }) => {
    const app = startOnlyApp({ container: await sideLoadBusybox(ns) });
    const lone = (version) => versionedSet(version, quickRestart, 'lone');
    await ns.applyAll(restarting('v1'), deployment('app', app), lone('v1'), busyboxPod('lone', app));
    await Promise.all([ns.readySet('app', 1), ns.readySet('lone', 1)]);
    const [before] = await ns.pods('app=app');
    const watcher = await ns.watchPods('app');

    await ns.applyAll(restarting('v2'), lone('v2'));
    await ns.readySet('app', 1);

    const [after] = await ns.pods('app=app');
    expect(after.metadata.uid).not.toBe(before.metadata.uid);
    expect(await journal(after)).toEqual(['start v2']);
    await eventually(async () => {
      const event = (await ns.list(resources.events)).find(({ reason }) => reason === 'RestartByEviction');
      expect(event.message).toContain('the image of container main has no digest in its own repository');
    });
    await setSays(ns, /^PodHasNoOwner: .*pod lone cannot be restarted in place/, 'lone');
    expect(await journal(await ns.readyPod('lone'))).toEqual(['start v1']);
    expect(watcher.peak((pod) => pod.spec.containers[0].image !== app.container.image)).toBe(0);
  });
});
