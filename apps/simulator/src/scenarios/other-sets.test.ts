import { STATE_LABEL } from '@configmapset/api';
import { expect, test } from 'vitest';
import { configOf, CRASHING, effectOf, HOOK, RESTART, Scenario, UNREADY, V1, V2 } from './scenario.ts';

async function twoSets(policies, setup = {}) {
  const scenario = await Scenario.start({ ...policies, otherSet: { revision: V1, ...policies }, ...setup });
  return [scenario, ...scenario.cluster.sets];
}

const isCurrent = (set, revision) => set.object.status.currentRevision === revision;

/** Runs until both sets are done, and returns the most pods that were out of service at once. */
async function mostPodsOut(scenario) {
  let most = 0;
  await scenario.until(() => {
    const serving = scenario.pods.filter((pod) => pod.reportedReady && !pod.mounts.some(({ target }) => target?.hold));
    most = Math.max(most, scenario.cluster.expectedPods - serving.length);
    return scenario.cluster.sets.every((set) => isCurrent(set, V2));
  }, 900);
  return most;
}

test('a pod that another set holds uses up maxUnavailable before it turns unready', async () => {
  const [scenario, web, other] = await twoSets({ effectPolicy: RESTART, updateStrategy: { canarySoakSeconds: 0 } });
  other.apply({ revision: V2 });
  await scenario.until(() => scenario.pods.some((pod) => pod.mountOf('other').target.hold));
  web.apply({ revision: V2 });

  expect(await mostPodsOut(scenario)).toBe(1);
});

test.each(['ReStart', 'Recreate'])(
  'two sets that are edited at once keep to one disruption budget, with %s',
  async (type) => {
    const policies = { effectPolicy: { type }, updateStrategy: { canarySoakSeconds: 0, maxUnavailable: 4 } };
    const [scenario, web, other] = await twoSets(policies, { replicas: { a: 6 }, disruptionBudget: 1 });
    // One set is further on than the other, so they pick different pods.
    other.apply({ revision: V2, updateStrategy: { ...policies.updateStrategy, partition: 4 } });
    await scenario.until(() => other.object.status.conditions.some(({ reason }) => reason === 'AtPartition'));
    await scenario.run(20);
    other.apply({ updateStrategy: policies.updateStrategy });
    web.apply({ revision: V2 });

    expect(await mostPodsOut(scenario)).toBe(1);
  },
);

test.each([
  ['PostHook', CRASHING],
  ['HotUpdate', UNREADY],
  ['ReStart', CRASHING],
])("with %s, one set's bad config does not fail the other's good one", async (type, bad) => {
  const [scenario, web, other] = await twoSets({
    effectPolicy: effectOf(type),
    updateStrategy: { canarySoakSeconds: 30 },
  });
  web.apply({ revision: V2 });
  await scenario.untilReason('Soaking');
  other.apply({ revision: bad });
  await scenario.untilCurrent(V2, 600);

  expect(scenario.eventsOf(web)).not.toContain('RevisionFailed');
  expect(scenario.eventsOf(other)).toContain('RevisionFailed');
});

test('two sets that restart the same pod both complete, and neither takes the restart for a crash', async () => {
  const policies = { effectPolicy: RESTART, updateStrategy: { canarySoakSeconds: 0 } };
  const [scenario, web, other] = await twoSets(policies, { replicas: { a: 1 } });
  web.apply({ revision: V2 });
  other.apply({ revision: V2 });
  await scenario.until(() => isCurrent(web, V2) && isCurrent(other, V2));

  expect(scenario.pods[0].mounts.map(({ loaded }) => loaded)).toEqual([V2, V2]);
  expect([...scenario.eventsOf(web), ...scenario.eventsOf(other)]).not.toContain('RevisionFailed');
});

test("a set that is done with a pod releases neither another set's hold nor its state", async () => {
  const [scenario, web, other] = await twoSets(
    { effectPolicy: HOOK, updateStrategy: { canarySoakSeconds: 0 } },
    { replicas: { a: 1 } },
  );
  const [pod] = scenario.pods;
  const effectPolicy = { ...RESTART, restart: { gracePeriodSeconds: 120 } };
  for (const set of [web, other]) set.apply({ revision: V2, effectPolicy });
  await scenario.until(() => pod.mounts.every(({ target }) => target.hold));
  const state = pod.object.metadata.labels[STATE_LABEL];
  web.apply({ revision: V1 });
  await scenario.until(() => !configOf(pod).target.hold);
  await scenario.run(10);

  expect([pod.mountOf('other').target.hold, pod.object.metadata.labels[STATE_LABEL]]).toEqual([true, state]);
  expect(state).not.toBe('Normal');
});

test("two Recreate sets that rest at a partition do not evict each other's pods for ever", async () => {
  const policies = { effectPolicy: { type: 'Recreate' }, updateStrategy: { partition: 1 } };
  const [scenario, ...sets] = await twoSets(policies);
  const isResting = ({ object }) => object.status.conditions.some(({ reason }) => reason === 'AtPartition');
  for (const set of sets) {
    set.apply({ revision: V2 });
    await scenario.until(() => isResting(set));
  }
  await scenario.run(60);
  const { pods } = scenario;
  await scenario.run(120);

  expect(scenario.pods.map(({ uid }) => uid)).toEqual(pods.map(({ uid }) => uid));
  expect(sets.map(({ object }) => object.status.updatedReplicas)).toEqual([3, 3]);
});
