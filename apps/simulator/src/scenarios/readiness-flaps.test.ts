import { describe, expect, test } from 'vitest';
import { revisionId } from '../model/revisions.ts';
import { configOf, moved, RESTART, Scenario, UNREADY, V2, V3 } from './scenario.ts';

/** The pods, of which all that are not on the update have just been reported unready, though they run. */
function afterKubeletRestart({ pods, now }) {
  const conditions = [{ type: 'Ready', status: 'False', lastTransitionTime: new Date(now).toISOString() }];
  return pods.map((pod) => {
    const { object } = pod;
    if (configOf(pod).target.revision === V2) return object;
    const containerStatuses = object.status.containerStatuses.map((status) => ({ ...status, ready: false }));
    return { ...object, status: { ...object.status, conditions, containerStatuses } };
  });
}

async function changed(updateStrategy) {
  const scenario = await Scenario.start({ effectPolicy: RESTART, updateStrategy });
  // Younger pods would be taken for ones that are starting.
  await scenario.run(60);
  scenario.set.apply({ revision: V2 });
  return scenario;
}

describe('pods that have only just turned unready', () => {
  test('are moved within maxUnavailable, and are drained first', async () => {
    const scenario = await changed({ canarySoakSeconds: 0 });
    const { writes } = scenario.plan({ objects: afterKubeletRestart(scenario) });

    expect(writes.length).toBeLessThanOrEqual(1);
    expect(writes.filter(({ change }) => !change.target.hold || change.target.revision === V2)).toEqual([]);
  });

  test('wait for the canary, even once they have stayed so', async () => {
    const scenario = await changed({ canarySoakSeconds: 60, maxUnavailable: 4 });
    await scenario.untilReason('Soaking');
    const objects = afterKubeletRestart(scenario);

    expect(moved(scenario.plan({ objects }))).toEqual([]);
    expect(moved(scenario.plan({ objects, now: scenario.now + 40_000 }))).toEqual([]);
  });

  test("supply a canary only when they have stayed so for their probes' window, and then one", async () => {
    const scenario = await changed({ canarySoakSeconds: 60 });
    const objects = afterKubeletRestart(scenario);
    const plan = scenario.plan({ objects });

    expect(moved(plan)).toEqual([]);
    expect(plan.requeueAt - scenario.now).toBeLessThanOrEqual(6000);
    expect(moved(scenario.plan({ objects, now: plan.requeueAt }))).toHaveLength(1);
  });
});

test('a canary that had flapped before does not pass on a moment of Ready, as a kubelet that restarts reports', async () => {
  const scenario = await Scenario.start({ replicas: { a: 2 }, updateStrategy: { canarySoakSeconds: 20 } });
  await scenario.run(60);
  for (const pod of scenario.pods)
    pod.suffer({ kind: 'dependencyDown', from: scenario.now, until: scenario.now + 8000 });
  await scenario.run(30);
  scenario.set.apply({ revision: V2 });
  await scenario.untilReason('Soaking');
  const now = scenario.now + 25_000;
  const conditions = [{ type: 'Ready', status: 'True', lastTransitionTime: new Date(now).toISOString() }];
  const objects = scenario.pods.map(({ object, uid }) =>
    uid === scenario.canary.uid ? { ...object, status: { ...object.status, conditions } } : object,
  );

  expect(moved(scenario.plan({ objects, now }))).toEqual([]);
  expect(moved(scenario.plan({ objects, now: now + 7000 }))).toHaveLength(1);
});

test.for([0, 1, 2])(
  'a pod that only a bad revision took down is as quick to fail the next one, %i good revisions later',
  async (goodOnes) => {
    const scenario = await Scenario.start({ replicas: { a: 1 } });
    const secondsToFail = async (revision) => {
      const since = scenario.now;
      scenario.set.apply({ revision });
      await scenario.until(() => scenario.status.rollout?.failure && scenario.status.updateRevision === revision);
      const seconds = (scenario.now - since) / 1000;
      await scenario.until(() => scenario.allServe(scenario.status.currentRevision));
      await scenario.run(20);
      return seconds;
    };
    await scenario.run(60);
    const first = await secondsToFail(UNREADY);
    for (const revision of [V2, V3].slice(0, goodOnes)) {
      scenario.set.apply({ revision });
      await scenario.untilCurrent(revision);
    }

    expect(await secondsToFail(revisionId(10, 'unready'))).toBeLessThanOrEqual(first + 2);
  },
);
