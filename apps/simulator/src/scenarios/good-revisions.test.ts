import { ABORT_ANNOTATION, findCondition } from '@configmapset/api';
import { describe, expect, test } from 'vitest';
import { BROKEN_COMMAND } from '../model/revisions.ts';
import { annotated, configOf, CRASHING, effectOf, HOOK, KEYS, RESTART, Scenario, V1, V2, V3 } from './scenario.ts';

async function withSurgePod(outage, updateStrategy) {
  const scenario = await Scenario.start({ updateStrategy });
  scenario.cluster.outages[outage] = Infinity;
  scenario.cluster.replicas.a++;
  await scenario.run(20);
  scenario.set.apply({ revision: V2 });
  return scenario;
}

describe('a pod that cannot run', () => {
  test.each([
    ['a partition', { partition: 4 }],
    ['a first batch', { rolloutPlan: { rolloutBatches: [{ replicas: 1 }, {}], batchPartition: 0 } }],
  ])('does not take the only place in %s', async (_, updateStrategy) => {
    const scenario = await withSurgePod('scheduler', updateStrategy);
    await scenario.run(60);

    expect(scenario.on(V2)).toHaveLength(1);
  });

  test('does not block a hot update of the others while it is in ImagePullBackOff', async () => {
    const scenario = await withSurgePod('registry');
    await scenario.untilCurrent(V2, 60);

    expect(scenario.on(V2)).toHaveLength(4);
  });
});

describe.each(['ReStart', 'PostHook', 'Recreate'])('with %s, a good revision is not blamed', (type) => {
  test.each([
    ['flaps', 'flapping', false],
    ['is in a crash loop', 'crashLoop', false],
    ['has another container that is in a crash loop', 'crashLoop', true],
  ])('for a pod that %s all along', async (_, kind, inSidecar) => {
    const scenario = await Scenario.start({
      effectPolicy: effectOf(type),
      hasSidecar: true,
      updateStrategy: { maxUnavailable: 2 },
    });
    scenario.cluster.afflict(scenario.pods[0], kind, Infinity, { inSidecar });
    await scenario.run(60);
    scenario.set.apply({ revision: V2 });
    await scenario.untilCurrent(V2, 600);

    expect(scenario.eventsOf()).not.toContain('RevisionFailed');
  });
});

test('a new check that always fails keeps no new pod from starting', async () => {
  const scenario = await Scenario.start();
  scenario.set.apply({ effectPolicy: { ...HOOK, check: { command: [BROKEN_COMMAND] } } });
  await scenario.run(10);
  scenario.cluster.replicas.a = 6;
  await scenario.run(30);

  expect(scenario.allServe(V1)).toBe(true);
});

test('a gate that is put in front of one that has agreed is asked too', async () => {
  const planWith = (...names) => ({
    rolloutPlan: {
      rolloutWebhooks: names.map((name) => ({ type: 'initialize-rollout', name, url: `http://${name}.example` })),
    },
  });
  const scenario = await Scenario.start({ updateStrategy: planWith('first', 'second') });
  scenario.set.apply({ revision: V2 });
  await scenario.until(() => scenario.status.rollout.gatesPassed === 1);
  scenario.cluster.outages.gates = Infinity;
  scenario.set.apply({ updateStrategy: planWith('added', 'second') });
  await scenario.run(10);

  expect(scenario.ready.message).toContain('gate added');
});

test("an edit of the spec does not put off a gate's deadline", async () => {
  const rolloutWebhooks = [{ type: 'initialize-rollout', name: 'freeze', url: 'http://gate.example' }];
  const updateStrategy = { progressDeadlineSeconds: 100, rolloutPlan: { rolloutWebhooks } };
  const scenario = await Scenario.start({ updateStrategy });
  scenario.cluster.outages.gates = Infinity;
  scenario.set.apply({ revision: V2 });
  await scenario.run(80);
  scenario.set.apply({ updateStrategy: { ...updateStrategy, maxUnavailable: 2 } });
  await scenario.run(25);

  expect(scenario.status.rollout.failure?.reason).toBe('ProgressDeadlineExceeded');
});

test('a pod whose image cannot be pulled gets its target once, under Recreate too', async () => {
  const scenario = await Scenario.start({ effectPolicy: { type: 'Recreate' }, updateStrategy: { maxUnavailable: 2 } });
  scenario.cluster.outages.registry = scenario.now + 3_600_000;
  scenario.cluster.replicas.a = 5;
  await scenario.run(10);
  scenario.cluster.outages.registry = 0;
  const stuck = scenario.pods.at(-1);
  scenario.set.apply({ revision: V2 });
  await scenario.until(() => configOf(stuck).target.revision === V2);
  const { id } = configOf(stuck).target;
  await scenario.run(30);

  expect(configOf(stuck).target.id).toBe(id);
});

test('an abort that arrives after completion does not fire on a later rollout of that revision', async () => {
  const scenario = await Scenario.start({ updateStrategy: { bakeSeconds: 0 } });
  scenario.set.apply({ revision: V2 });
  await scenario.untilCurrent(V2);
  scenario.set.annotate(ABORT_ANNOTATION, V2);
  await scenario.run(10);
  for (const revision of [V3, V2]) {
    scenario.set.apply({ revision });
    await scenario.untilCurrent(revision);
  }

  expect(scenario.eventsOf()).not.toContain('RevisionFailed');
});

test('a rollout that a disruption budget blocks for good reads Stalled at the deadline, and fails nothing', async () => {
  const scenario = await Scenario.start({
    effectPolicy: RESTART,
    disruptionBudget: 0,
    updateStrategy: { progressDeadlineSeconds: 120 },
  });
  const stalled = () => findCondition(scenario.status, 'Stalled');
  scenario.set.apply({ revision: V2 });
  await scenario.run(100);
  expect([scenario.ready.reason, stalled().status]).toEqual(['DisruptionBudget', 'False']);

  await scenario.run(30);
  expect(stalled()).toMatchObject({ status: 'True', message: expect.stringContaining('pdb') });
  expect([scenario.status.rollout.failure, scenario.allServe(V1)]).toEqual([undefined, true]);
});

test('a set that is created again over running pods has a canary', async () => {
  const scenario = await Scenario.start({ updateStrategy: { maxUnavailable: 4 } });
  scenario.set.createAgain(CRASHING);

  expect((await scenario.reach(CRASHING)).size).toBe(1);
  expect(scenario.status.currentRevision).toBe(V1);
});

test('a pod whose first annotations are restored by hand is confirmed only by its agent', async () => {
  const scenario = await Scenario.start({ replicas: { a: 1 } });
  const [pod] = scenario.pods;
  const firstTarget = pod.object.metadata.annotations[KEYS.target];
  scenario.set.apply({ revision: V2 });
  await scenario.untilCurrent(V2);
  scenario.set.apply({ revision: V1 });
  const restored = annotated(pod.object, { [KEYS.target]: firstTarget });
  delete restored.metadata.annotations[KEYS.record];

  expect(configOf(pod).loaded).toBe(V2);
  expect(scenario.plan({ objects: [restored] }).status).toMatchObject({ updatedReplicas: 0, currentRevision: V2 });
});
