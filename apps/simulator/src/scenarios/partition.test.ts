import { expect, test } from 'vitest';
import { Scenario, V1, V2, V3 } from './scenario.ts';

test('a set rests Ready at its partition, and a new pod starts on the current revision', async () => {
  const scenario = await Scenario.start({ updateStrategy: { partition: '50%' } });
  scenario.set.apply({ revision: V2 });

  expect((await scenario.reach(V2)).size).toBe(2);
  expect(scenario.ready).toMatchObject({ status: 'True', reason: 'AtPartition' });
  expect(scenario.status).toMatchObject({ startRevision: V1, updatedReplicas: 2, expectedUpdatedReplicas: 2 });
});

test('each group has its own partition', async () => {
  const scenario = await Scenario.start({
    replicas: { a: 4, b: 2 },
    updateStrategy: { partition: 1, matchLabelKeys: ['zone'] },
  });
  scenario.set.apply({ revision: V2 });
  await scenario.untilReason('AtPartition');

  expect(scenario.on(V1).map(({ zone }) => zone)).toEqual(['a', 'b']);
});

test('raising the partition moves no pod back, but pods left on an abandoned revision return', async () => {
  const scenario = await Scenario.start({ updateStrategy: { partition: 1 } });
  scenario.set.apply({ revision: V2 });
  await scenario.untilReason('AtPartition');
  scenario.set.apply({ updateStrategy: { partition: 3 } });
  await scenario.run(60);
  expect(scenario.on(V2)).toHaveLength(3);

  scenario.set.apply({ revision: V3 });
  await scenario.run(60);
  expect([V1, V2, V3].map((revision) => scenario.on(revision).length)).toEqual([3, 0, 1]);
});

test('a paused set starts no pod', async () => {
  const scenario = await Scenario.start({ updateStrategy: { paused: true } });
  scenario.set.apply({ revision: V2 });

  expect((await scenario.reach(V2)).size).toBe(0);
  expect(scenario.ready).toMatchObject({ status: 'False', reason: 'Paused' });
});
