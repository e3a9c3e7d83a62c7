import { describe, expect, test } from 'vitest';
import { Fleet, V1, V2 } from './testing/fleet.ts';

const gate = (type, fields) => ({ type, name: 'smoke', url: 'http://gate.example', ...fields });
const rolling = (rolloutPlan, strategy = {}, replicas = { a: 6 }) => {
  const updateStrategy = { canarySoakSeconds: 0, progressDeadlineSeconds: 100, rolloutPlan, ...strategy };
  const fleet = new Fleet({ replicas, updateStrategy });
  fleet.cluster.apply({ revision: V2 });
  return fleet;
};

describe('batches', () => {
  const rolloutBatches = [{ replicas: 1 }, { replicas: '50%' }, {}];

  test('a rollout rests after batchPartition, follows the size of the fleet, and completes without it', () => {
    const fleet = rolling({ rolloutBatches, batchPartition: 1 });
    fleet.untilReason('AtBatchPartition');
    expect(fleet.status).toMatchObject({ updatedReplicas: 4, currentBatch: 1, rollingState: 'rollingInBatches' });

    fleet.cluster.replicas.a = 10;
    fleet.run(60);
    expect(fleet.on(V2)).toHaveLength(6);

    fleet.cluster.apply({ updateStrategy: { rolloutPlan: { rolloutBatches } } });
    fleet.untilReason('Complete');
    expect(fleet.status).toMatchObject({ currentRevision: V2, updatedReplicas: 10, rollingState: 'rolloutSucceed' });
  });

  test('a group that the partition keeps back holds up no other', () => {
    const fleet = rolling({ rolloutBatches }, { partition: 1, matchLabelKeys: ['zone'] }, { a: 6, b: 1 });
    fleet.untilReason('AtPartition');

    expect(fleet.on(V2)).toHaveLength(5);
  });

  test('the partition holds while the pods that it keeps back are away', () => {
    const fleet = rolling(undefined, { partition: 1 }, { a: 2 });
    fleet.untilReason('AtPartition');
    const objects = fleet.on(V2).map(({ object }) => object);

    for (const facts of [{ objects }, { objects: [] }]) {
      expect(fleet.plan({ ...facts, live: true }).status).toMatchObject({ currentRevision: V1, startRevision: V1 });
    }
  });

  test('no batch is passed over while the partition keeps its pods back', () => {
    const fleet = rolling({ rolloutBatches }, { partition: 4 });
    fleet.run(60);

    expect(fleet.status).toMatchObject({ updatedReplicas: 2, currentBatch: 1 });
  });

  test('a pod that turns unready while its batch soaks fails the revision', () => {
    const fleet = rolling({ rolloutBatches: [{ replicas: 2, soakSeconds: 60 }, {}] });
    fleet.untilReason('Soaking');
    fleet.on(V2)[1].app.hangsUntil = fleet.cluster.now + 3000;
    fleet.run(90);

    expect([fleet.verdict.reason, fleet.on(V1).length]).toEqual(['PodUnready', 6]);
  });
});

describe('gates', () => {
  test('each is asked in its turn, with the documented body', () => {
    const fleet = rolling({
      rolloutWebhooks: [gate('finalize-rollout'), gate('initialize-rollout', { metadata: { team: 'web' } })],
      rolloutBatches: [
        { replicas: 2, batchRolloutWebhooks: [gate('post-batch-rollout')] },
        { batchRolloutWebhooks: [gate('pre-batch-rollout')] },
      ],
    });
    expect(fleet.plan({ update: { id: V2, customVersion: 'v2' } }).questions[0].body).toEqual({
      set: 'web',
      namespace: 'default',
      revision: V2,
      customVersion: 'v2',
      batch: 0,
      phase: 'initialize-rollout',
      metadata: { team: 'web' },
    });

    const asked = new Set();
    fleet.until(() => {
      for (const { body } of fleet.plan().questions)
        if (body) asked.add(`${body.phase} ${body.batch}, ${fleet.on(V2).length} updated`);
      return fleet.status.currentRevision === V2;
    });
    expect([...asked]).toEqual([
      'initialize-rollout 0, 0 updated',
      'post-batch-rollout 0, 2 updated',
      'pre-batch-rollout 1, 2 updated',
      'finalize-rollout 1, 6 updated',
    ]);
  });

  test('one that says no holds the rollout, and fails it at the deadline whoever leads by then', () => {
    const fleet = rolling({
      rolloutBatches: [{ replicas: 2, batchRolloutWebhooks: [gate('post-batch-rollout')] }, {}],
    });
    fleet.cluster.outages.gates = Infinity;
    fleet.untilReason('AwaitingGate');
    expect(fleet.reach(V2, 80).size).toBe(2);
    expect(fleet.verdict.message).toContain('gate smoke (post-batch-rollout) has not agreed: HTTP status 503');

    fleet.controller.kill();
    fleet.run(40);
    expect([fleet.verdict.reason, fleet.on(V1).length]).toEqual(['ProgressDeadlineExceeded', 6]);
  });
});
