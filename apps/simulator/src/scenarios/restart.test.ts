import { describe, expect, test } from 'vitest';
import { decodeRecord, encodeRecord } from '../../../../packages/core/src/managed-pod/record.ts';
import { KEY } from '../control-plane/caches.ts';
import { configOf, CRASHING, INVALID, KEYS, moved, RECREATE, RESTART, Scenario, V1, V2, V3 } from './scenario.ts';

const AT_ONCE = { canarySoakSeconds: 0, maxUnavailable: 4 };
const restarts = (scenario) => scenario.pods.map(({ object }) => object.status.containerStatuses[0].restartCount);
const uids = (scenario) => scenario.pods.map(({ uid }) => uid);
const roll = async (scenario, revision) => {
  scenario.set.apply({ revision });
  await scenario.untilCurrent(revision);
};

describe('ReStart', () => {
  test.each([
    ['a new spelling of the image', {}, /^nginx:1.27-cms-\w{12}@sha256:5{64}$/],
    ['a ContainerRecreateRequest', { sideLoaded: true, openKruise: true }, /^nginx:1.27$/],
    ["a request, where CRI-O's digest is refused", { signedIndex: true, openKruise: true }, /^nginx:1.27$/],
  ])('restarts each pod once for each change, by %s', async (_, setup, image) => {
    const scenario = await Scenario.start({ effectPolicy: RESTART, ...setup });
    const before = uids(scenario);
    await roll(scenario, V2);
    await roll(scenario, V3);

    expect([uids(scenario), restarts(scenario), scenario.on(V3).length]).toEqual([before, [2, 2, 2, 2], 4]);
    expect(scenario.pods[0].object.spec.containers[0].image).toMatch(image);
  });

  test.each([
    ['served', V2, [1, 1]],
    ['was crashing, so that kubelet may yet stop it again', CRASHING, [0, 1]],
  ])('takes the first new container of a pod that %s', async (_, revision, confirmations) => {
    const scenario = await Scenario.start({ replicas: { a: 1 }, effectPolicy: RESTART });
    const [pod] = scenario.pods;
    const image = () => pod.object.spec.containers[0].image;
    scenario.set.apply({ revision });
    if (revision === CRASHING) await scenario.until(() => scenario.status.rollout?.failure);
    const before = image();
    await scenario.until(() => image() !== before);

    const object = structuredClone(pod.object);
    const state = { running: { startedAt: new Date(scenario.now).toISOString() } };
    Object.assign(object.status.containerStatuses[0], { containerID: 'new', state });
    const confirmedAfter = (ms) =>
      scenario
        .plan({ objects: [object], now: scenario.now + ms })
        .writes.filter(({ change }) => change?.record.confirmed).length;
    expect([confirmedAfter(500), confirmedAfter(3000)]).toEqual(confirmations);
  });

  /** A sole pod whose container has just been asked to restart on V2. */
  async function restarting() {
    const scenario = await Scenario.start({ replicas: { a: 1 }, effectPolicy: RESTART });
    const [pod] = scenario.pods;
    const before = pod.object.spec.containers[0].image;
    scenario.set.apply({ revision: V2 });
    await scenario.until(() => pod.object.spec.containers[0].image !== before);
    return { scenario, object: structuredClone(pod.object) };
  }

  test('gives a pod no other revision while its container is being stopped', async () => {
    const { scenario, object } = await restarting();
    const targets = () =>
      scenario
        .plan({ objects: [object], update: { id: V3 } })
        .writes.map(({ change }) => change?.target.revision ?? V2);

    expect(targets().filter((revision) => revision !== V2)).toEqual([]);
    object.status.containerStatuses[0].state = { waiting: { reason: 'ImagePullBackOff' } };
    expect(targets().filter((revision) => revision !== V2)).toHaveLength(1);
  });

  test('confirms no pod whose status has yet to show its first start, however late that is', async () => {
    const { scenario, object } = await restarting();
    const signer = { key: KEY, set: 'web', podUID: object.metadata.uid };
    const record = decodeRecord(object.metadata.annotations[KEYS.record], signer);
    record.move.restart = { publishedAt: scenario.now, requested: {} };
    object.metadata.annotations[KEYS.record] = encodeRecord(record, signer);
    object.status.containerStatuses[0] = {
      name: object.spec.containers[0].name,
      ready: false,
      restartCount: 0,
      state: { waiting: { reason: 'PodInitializing' } },
    };
    const confirms = () =>
      scenario
        .plan({ objects: [object], now: scenario.now + 20_000 })
        .writes.some(({ change }) => change?.record.confirmed);

    expect(confirms()).toBe(false);
    object.spec.initContainers.push({ name: 'wait-for-database' });
    expect(confirms()).toBe(true);
  });

  test('changes the files only after the pod has been unready for the grace period', async () => {
    const scenario = await Scenario.start({
      replicas: { a: 1 },
      effectPolicy: { ...RESTART, restart: { gracePeriodSeconds: 20 } },
    });
    const [pod] = scenario.pods;
    scenario.set.apply({ revision: V2 });
    await scenario.until(() => !pod.reportedReady);
    const drainedAt = scenario.now;
    await scenario.until(() => configOf(pod).agent.published === V2);

    expect(scenario.now - drainedAt).toBeGreaterThanOrEqual(20_000);
  });

  test('under the default drain, stops the container only after the pod has been unready for 5 s', async () => {
    const scenario = await Scenario.start({ replicas: { a: 1 }, effectPolicy: RESTART });
    const [pod] = scenario.pods;
    scenario.set.apply({ revision: V2 });
    await scenario.until(() => !pod.reportedReady);
    const drainedAt = scenario.now;
    await scenario.until(() => pod.object.spec.containers[0].image !== 'nginx:1.27');

    expect(scenario.now - drainedAt).toBeGreaterThanOrEqual(5000);
  });

  test('gives a pod that no Service selects its hold and its target in one write, within a disruption budget', async () => {
    const scenario = await Scenario.start({ effectPolicy: RESTART, getsNoRequests: true, disruptionBudget: 1 });
    scenario.set.apply({ revision: V2, updateStrategy: AT_ONCE });

    const { writes } = scenario.plan({ services: () => [], disruptionBudgets: [scenario.cluster.budget.object] });
    expect(writes.flatMap(({ change }) => change ?? [])).toMatchObject([
      { target: { revision: V2, hold: true }, disrupts: true },
    ]);
    await scenario.untilCurrent(V2);
    expect(restarts(scenario)).toEqual([1, 1, 1, 1]);
  });

  test.each(Array.from({ length: 14 }, (_, writes) => writes))(
    'is finished with one restart by the successor of a controller that dies after %i writes',
    async (writes) => {
      const scenario = await Scenario.start({ replicas: { a: 1 }, effectPolicy: RESTART });
      scenario.controller.writesToLive = writes;
      await roll(scenario, V2);

      expect([restarts(scenario), scenario.pods[0].serves(scenario.now)]).toEqual([[1], true]);
      expect(scenario.controller.downUntil).toBeGreaterThan(0);
    },
  );

  test('evicts a pod with a side-loaded image where OpenKruise is missing, and says why', async () => {
    const scenario = await Scenario.start({ effectPolicy: RESTART, sideLoaded: true });
    scenario.set.apply({ revision: V2 });

    expect(scenario.plan().writes[0].change.event).toMatchObject({
      reason: 'RestartByEviction',
      message: expect.stringContaining('has no digest in its own repository'),
    });
  });

  test("evicts the pods where CRI-O's digest is refused and OpenKruise is missing", async () => {
    const scenario = await Scenario.start({ effectPolicy: RESTART, signedIndex: true });
    const before = uids(scenario);
    await roll(scenario, V2);

    expect([uids(scenario).filter((uid) => before.includes(uid)), scenario.on(V2).length]).toEqual([[], 4]);
  });

  test('stalls where the method that the set insists on is impossible', async () => {
    const scenario = await Scenario.start({
      effectPolicy: { ...RESTART, restart: { method: 'Image' } },
      sideLoaded: true,
    });
    scenario.set.apply({ revision: V2 });

    expect([(await scenario.reach(V2)).size, scenario.ready.reason]).toEqual([0, 'CannotRestart']);
  });

  test('takes no more pods out than a disruption budget has room for', async () => {
    const scenario = await Scenario.start({ effectPolicy: RESTART, updateStrategy: AT_ONCE });
    scenario.set.apply({ revision: V2 });
    const within = (disruptionsAllowed, observedGeneration = 1) => {
      const status = {
        disruptionsAllowed,
        observedGeneration,
        currentHealthy: 4,
        desiredHealthy: 4 - disruptionsAllowed,
      };
      return scenario.plan({
        disruptionBudgets: [{ metadata: { name: 'pdb', generation: 1 }, spec: { selector: {} }, status }],
      });
    };

    expect(within(2).writes.map(({ change }) => change.disrupts)).toEqual([true, true]);
    expect(moved(within(2, 0))).toEqual([]);
    expect(within(0).status.conditions[0].reason).toBe('DisruptionBudget');
  });

  test('keeps to the budget with pods that have failed a check and still serve', async () => {
    const effectPolicy = { type: 'HotUpdate', check: { command: ['check'] } };
    const scenario = await Scenario.start({ effectPolicy, updateStrategy: { ...AT_ONCE, failurePolicy: 'Pause' } });
    scenario.set.apply({ revision: INVALID });
    await scenario.run(20);
    expect(scenario.status).toMatchObject({ readyReplicas: 4, availableReplicas: 0 });

    scenario.set.apply({ revision: V2, effectPolicy: RESTART, updateStrategy: { canarySoakSeconds: 0 } });
    expect(moved(scenario.plan())).toHaveLength(1);
  });
});

describe('Recreate', () => {
  test('keeps the partition exact while the workload grows', async () => {
    const scenario = await Scenario.start({ effectPolicy: RECREATE, updateStrategy: { ...AT_ONCE, partition: 3 } });
    scenario.set.apply({ revision: V2 });
    await scenario.until(() => scenario.status.rollout.successors);
    scenario.cluster.replicas.a = 7;
    await scenario.run(90);

    expect([scenario.on(V1).length, scenario.on(V2).length, scenario.ready.reason]).toEqual([3, 4, 'AtPartition']);
  });

  test('evicts no further pod while a successor finds no node', async () => {
    const scenario = await Scenario.start({ effectPolicy: RECREATE, updateStrategy: { canarySoakSeconds: 0 } });
    scenario.cluster.outages.scheduler = Infinity;
    scenario.set.apply({ revision: V2 });
    await scenario.run(90);

    expect(scenario.on(V1)).toHaveLength(3);
  });

  test('stops waiting for a successor that a slow webhook has admitted with a target', async () => {
    const scenario = await Scenario.start({ effectPolicy: RECREATE });
    const [evicted, ...others] = scenario.pods.map(({ object }) => object);
    scenario.set.apply({ revision: V2 });
    await scenario.until(() => scenario.status.rollout.successors);
    const successor = { ...evicted, metadata: { ...evicted.metadata, name: 'new', uid: 'new' } };
    const awaited = (objects) => scenario.plan({ objects }).status.rollout.successors?.map(({ uid }) => uid);

    expect(awaited(others)).toEqual([evicted.metadata.uid]);
    expect(awaited([...others, successor])).toBeUndefined();
  });

  test('never evicts a pod that has no owner', async () => {
    const scenario = await Scenario.start({ effectPolicy: RECREATE });
    scenario.set.apply({ revision: V2 });
    const objects = scenario.pods.map(({ object }) => ({
      ...object,
      metadata: { ...object.metadata, ownerReferences: [] },
    }));
    const { writes, evictions, status } = scenario.plan({ objects });

    expect([writes, evictions]).toEqual([[], []]);
    expect(status.conditions[2]).toMatchObject({ type: 'Stalled', status: 'True', reason: 'PodHasNoOwner' });
  });
});

test.each([
  [2, 1, 0],
  [2, 2, 1],
  [3, 1, 1],
  [4, 3, 2],
])(
  'of %i pods with one on a lost node, and maxUnavailable %i, %i leave service',
  async (size, maxUnavailable, count) => {
    const updateStrategy = { canarySoakSeconds: 0, maxUnavailable };
    const scenario = await Scenario.start({ replicas: { a: size }, effectPolicy: RESTART, updateStrategy });
    const objects = structuredClone(scenario.pods.map(({ object }) => object));
    objects[0].spec.nodeName = 'lost';
    objects[0].status.conditions.find(({ type }) => type === 'Ready').status = 'False';
    const node = (name) => ({
      status: { conditions: [{ type: 'Ready', status: name === 'lost' ? 'Unknown' : 'True' }] },
    });
    const { writes } = scenario.plan({ objects, node, update: { id: V2 } });

    expect(writes.filter(({ change }) => change?.disrupts)).toHaveLength(count);
  },
);
