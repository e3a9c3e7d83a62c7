import { describe, expect, test } from 'vitest';
import { revisionId } from '../simulation/configs.ts';
import { Fleet, moved, V1, V2, V3 } from './testing/fleet.ts';

const RESTART = { type: 'ReStart' };
const AT_ONCE = { canarySoakSeconds: 0, maxUnavailable: 4 };
const restarts = (fleet) => fleet.pods.map(({ object }) => object.status.containerStatuses[0].restartCount);
const uids = (fleet) => fleet.pods.map(({ uid }) => uid);
const roll = (fleet, revision) => {
  fleet.cluster.apply({ revision });
  fleet.until(() => fleet.status.currentRevision === revision);
};

describe('ReStart', () => {
  test.each([
    ['a new spelling of the image', {}, /^nginx:1.27-cms-\w{12}@sha256:5{64}$/],
    ['a ContainerRecreateRequest', { sideLoaded: true, openKruise: true }, /^nginx:1.27$/],
  ])('restarts each pod once for each change, by %s', (_, setup, image) => {
    const fleet = new Fleet({ effectPolicy: RESTART, ...setup });
    const before = uids(fleet);
    roll(fleet, V2);
    roll(fleet, V3);

    expect([uids(fleet), restarts(fleet), fleet.on(V3).length]).toEqual([before, [2, 2, 2, 2], 4]);
    expect(fleet.pods[0].object.spec.containers[0].image).toMatch(image);
  });

  test('changes the files only after the pod has been unready for the grace period', () => {
    const fleet = new Fleet({ replicas: { a: 1 }, effectPolicy: { ...RESTART, restart: { gracePeriodSeconds: 20 } } });
    const [pod] = fleet.pods;
    fleet.cluster.apply({ revision: V2 });
    fleet.until(() => !pod.reportedReady);
    const drainedAt = fleet.cluster.now;
    fleet.until(() => pod.agent.published === V2);

    expect(fleet.cluster.now - drainedAt).toBeGreaterThanOrEqual(20_000);
  });

  test.each(Array.from({ length: 14 }, (_, writes) => writes))(
    'is finished with one restart by the successor of a controller that dies after %i writes',
    (writes) => {
      const fleet = new Fleet({ replicas: { a: 1 }, effectPolicy: RESTART });
      fleet.controller.writesToLive = writes;
      roll(fleet, V2);

      expect([restarts(fleet), fleet.pods[0].serves(fleet.cluster.now)]).toEqual([[1], true]);
      expect(fleet.controller.downUntil).toBeGreaterThan(0);
    },
  );

  test('evicts a pod with a side-loaded image where OpenKruise is missing, and says why', () => {
    const fleet = new Fleet({ effectPolicy: RESTART, sideLoaded: true });
    fleet.cluster.apply({ revision: V2 });

    expect(fleet.plan().writes[0].change.notice).toMatchObject({
      reason: 'RestartByEviction',
      message: expect.stringContaining('has no digest in its own repository'),
    });
  });

  test('stalls where the method that the set insists on is impossible', () => {
    const fleet = new Fleet({ effectPolicy: { ...RESTART, restart: { method: 'Image' } }, sideLoaded: true });
    fleet.cluster.apply({ revision: V2 });

    expect([fleet.reach(V2).size, fleet.verdict.reason]).toEqual([0, 'CannotRestart']);
  });

  test('takes no more pods out than a disruption budget has room for', () => {
    const fleet = new Fleet({ effectPolicy: RESTART, updateStrategy: AT_ONCE });
    fleet.cluster.apply({ revision: V2 });
    const within = (disruptionsAllowed, observedGeneration = 1) => {
      const status = { disruptionsAllowed, observedGeneration };
      return fleet.plan({
        disruptionBudgets: [{ metadata: { name: 'pdb', generation: 1 }, spec: { selector: {} }, status }],
      });
    };

    expect(within(2).writes.map(({ change }) => change.disrupts)).toEqual([true, true]);
    expect(moved(within(2, 0))).toEqual([]);
    expect(within(0).status.conditions[0].reason).toBe('DisruptionBudget');
  });

  test('keeps to the budget with pods that have failed a check and still serve', () => {
    const fleet = new Fleet({ effectPolicy: { type: 'HotUpdate', check: { command: ['check'] } } });
    for (const { app } of fleet.pods) app.hangsUntil = fleet.cluster.now + 10_000;
    fleet.run(3);
    fleet.cluster.apply({ revision: revisionId(9, 'invalid') });
    fleet.run(20);
    expect(fleet.status).toMatchObject({ readyReplicas: 4, availableReplicas: 0 });

    fleet.cluster.apply({ revision: V2, effectPolicy: RESTART });
    expect(moved(fleet.plan())).toHaveLength(1);
  });
});

describe('Recreate', () => {
  const RECREATE = { type: 'Recreate' };

  test('keeps the partition exact while the workload grows', () => {
    const fleet = new Fleet({ effectPolicy: RECREATE, updateStrategy: { ...AT_ONCE, partition: 3 } });
    fleet.cluster.apply({ revision: V2 });
    fleet.until(() => fleet.status.rollout.successors);
    fleet.cluster.replicas.a = 7;
    fleet.run(90);

    expect([fleet.on(V1).length, fleet.on(V2).length, fleet.verdict.reason]).toEqual([3, 4, 'AtPartition']);
  });

  test('evicts no further pod while a successor finds no node', () => {
    const fleet = new Fleet({ effectPolicy: RECREATE, updateStrategy: { canarySoakSeconds: 0 } });
    fleet.cluster.outages.scheduler = Infinity;
    fleet.cluster.apply({ revision: V2 });
    fleet.run(90);

    expect(fleet.on(V1)).toHaveLength(3);
  });

  test('stops waiting for a successor that a slow webhook has admitted with a target', () => {
    const fleet = new Fleet({ effectPolicy: RECREATE });
    const [evicted, ...others] = fleet.pods.map(({ object }) => object);
    fleet.cluster.apply({ revision: V2 });
    fleet.until(() => fleet.status.rollout.successors);
    const successor = { ...evicted, metadata: { ...evicted.metadata, name: 'new', uid: 'new' } };
    const awaited = (objects) => fleet.plan({ objects }).status.rollout.successors?.map(({ uid }) => uid);

    expect(awaited(others)).toEqual([evicted.metadata.uid]);
    expect(awaited([...others, successor])).toBeUndefined();
  });

  test('never evicts a pod that has no owner', () => {
    const fleet = new Fleet({ effectPolicy: RECREATE });
    fleet.cluster.apply({ revision: V2 });
    const objects = fleet.pods.map(({ object }) => ({
      ...object,
      metadata: { ...object.metadata, ownerReferences: [] },
    }));
    const { writes, evictions, status } = fleet.plan({ objects });

    expect([writes, evictions]).toEqual([[], []]);
    expect(status.conditions[2]).toMatchObject({ type: 'Stalled', status: 'True', reason: 'PodHasNoOwner' });
  });
});
