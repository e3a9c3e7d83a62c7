import { describe, expect, test } from 'vitest';
import { Scenario, V1, V2 } from './scenario.ts';

const gate = (type, fields) => ({ type, name: 'smoke', url: 'http://gate.example', ...fields });
const rolling = async (rolloutPlan, strategy = {}, replicas = { a: 6 }) => {
  const updateStrategy = { canarySoakSeconds: 0, progressDeadlineSeconds: 100, rolloutPlan, ...strategy };
  const scenario = await Scenario.start({ replicas, updateStrategy });
  scenario.set.apply({ revision: V2 });
  return scenario;
};

describe('batches', () => {
  const rolloutBatches = [{ replicas: 1 }, { replicas: '50%' }, {}];

  test('a rollout rests after batchPartition, follows the size of the workload, and completes without it', async () => {
    const scenario = await rolling({ rolloutBatches, batchPartition: 1 });
    await scenario.untilReason('AtBatchPartition');
    expect(scenario.status).toMatchObject({ updatedReplicas: 4, currentBatch: 1, rollingState: 'rollingInBatches' });

    scenario.cluster.replicas.a = 10;
    await scenario.run(60);
    expect(scenario.on(V2)).toHaveLength(6);

    scenario.set.apply({ updateStrategy: { rolloutPlan: { rolloutBatches } } });
    await scenario.untilReason('Complete');
    expect(scenario.status).toMatchObject({ currentRevision: V2, updatedReplicas: 10, rollingState: 'rolloutSucceed' });
  });

  test('a group that the partition keeps back holds up no other', async () => {
    const scenario = await rolling({ rolloutBatches }, { partition: 1, matchLabelKeys: ['zone'] }, { a: 6, b: 1 });
    await scenario.untilReason('AtPartition');

    expect(scenario.on(V2)).toHaveLength(5);
  });

  test('the partition holds while the pods that it keeps back are away', async () => {
    const scenario = await rolling(undefined, { partition: 1 }, { a: 2 });
    await scenario.untilReason('AtPartition');
    const objects = scenario.on(V2).map(({ object }) => object);

    for (const facts of [{ objects }, { objects: [] }]) {
      expect(scenario.plan({ ...facts, live: true }).status).toMatchObject({ currentRevision: V1, startRevision: V1 });
    }
  });

  test('no batch is passed over while the partition keeps its pods back', async () => {
    const scenario = await rolling({ rolloutBatches }, { partition: 4 });
    await scenario.run(60);

    expect(scenario.status).toMatchObject({ updatedReplicas: 2, currentBatch: 1 });
  });

  test('a pod that stays unready for its probes’ window while its batch soaks fails the revision', async () => {
    const scenario = await rolling({ rolloutBatches: [{ replicas: 2, soakSeconds: 60 }, {}] });
    await scenario.untilReason('Soaking');
    scenario.cluster.afflict(scenario.on(V2)[1], 'dependencyDown', 10);
    await scenario.run(90);

    expect([scenario.ready.reason, scenario.on(V1).length]).toEqual(['PodUnready', 6]);
  });
});

describe('gates', () => {
  test('each is asked in its turn, with the documented body', async () => {
    const scenario = await rolling({
      rolloutWebhooks: [gate('finalize-rollout'), gate('initialize-rollout', { metadata: { team: 'web' } })],
      rolloutBatches: [
        { replicas: 2, batchRolloutWebhooks: [gate('post-batch-rollout')] },
        { batchRolloutWebhooks: [gate('pre-batch-rollout')] },
      ],
    });
    expect(scenario.plan({ update: { id: V2, customVersion: 'v2' } }).queries[0].body).toEqual({
      set: 'web',
      namespace: 'default',
      revision: V2,
      customVersion: 'v2',
      batch: 0,
      phase: 'initialize-rollout',
      metadata: { team: 'web' },
    });

    const asked = new Set();
    await scenario.until(() => {
      for (const { body } of scenario.plan().queries)
        if (body) asked.add(`${body.phase} ${body.batch}, ${scenario.on(V2).length} updated`);
      return scenario.status.currentRevision === V2;
    });
    expect([...asked]).toEqual([
      'initialize-rollout 0, 0 updated',
      'post-batch-rollout 0, 2 updated',
      'pre-batch-rollout 1, 2 updated',
      'finalize-rollout 1, 6 updated',
    ]);
  });

  test('one that says no holds the rollout, and fails it at the deadline whoever leads by then', async () => {
    const scenario = await rolling({
      rolloutBatches: [{ replicas: 2, batchRolloutWebhooks: [gate('post-batch-rollout')] }, {}],
    });
    scenario.cluster.outages.gates = Infinity;
    await scenario.untilReason('AwaitingGate');
    expect((await scenario.reach(V2, 80)).size).toBe(2);
    expect(scenario.ready.message).toContain('gate smoke (post-batch-rollout) has not agreed: HTTP status 503');

    scenario.controller.kill();
    await scenario.run(40);
    expect([scenario.ready.reason, scenario.on(V1).length]).toEqual(['ProgressDeadlineExceeded', 6]);
  });
});
