import { resources } from '@configmapset/kube';
import { describe, expect } from 'vitest';
import { startGatekeeper } from '../support/gatekeeper.ts';
import { busyboxPod, configMapSets, deployment, test } from '../support/index.ts';
import { failedSet, setSays, verdictOf } from '../support/progress.ts';
import { servedVersions, versionedSet, watchingApp } from '../support/versioned-apps.ts';

const planned = (version, rolloutPlan, strategy = {}, name = 'app') =>
  versionedSet(version, { updateStrategy: { canarySoakSeconds: 0, rolloutPlan, ...strategy } }, name);

describe.concurrent('a rollout plan', () => {
  test('rests at batchPartition while the workload scales, completes without it, and can go back', async ({ ns }) => {
    const rolloutBatches = [{ replicas: 1, soakSeconds: 1 }, { replicas: '50%' }, {}];
    const scale = (replicas) => ns.patch(resources.deployments, 'app', { spec: { replicas } });
    await ns.applyAll(versionedSet('v1'), deployment('app', watchingApp({ replicas: 3 })));
    const first = (await ns.readySet('app', 3)).status.currentRevision;

    await ns.apply(planned('v2', { rolloutBatches, batchPartition: 0 }));
    const resting = await ns.readySet('app', 3);
    expect(verdictOf(resting)).toMatch(/^AtBatchPartition: 1 of 3 pods/);
    expect(resting.status).toMatchObject({ rollingState: 'rollingInBatches', currentBatch: 0, currentRevision: first });
    await scale(4);
    await ns.readySet('app', 4);
    expect(await servedVersions(ns)).toEqual(['v1', 'v1', 'v1', 'v2']);

    await ns.apply(planned('v2', { rolloutBatches, batchPartition: 1 }));
    expect((await ns.readySet('app', 4)).status.currentBatch).toBe(1);
    expect(await servedVersions(ns)).toEqual(['v1', 'v2', 'v2', 'v2']);

    await scale(3);
    await ns.apply(planned('v2', { rolloutBatches }));
    expect((await ns.readySet('app', 3)).status).toMatchObject({
      rollingState: 'rolloutSucceed',
      currentCustomVersion: 'v2',
    });
    expect(await servedVersions(ns)).toEqual(['v2', 'v2', 'v2']);

    const goTo = (targetRevisionName, updateStrategy) =>
      ns.patch(configMapSets, 'app', { spec: { targetRevisionName, updateStrategy } });
    await expect(goTo('v7')).rejects.toThrow(first);
    await goTo('v1', { rolloutPlan: { rolloutBatches: null, numBatches: 3, batchPartition: 1 } });
    await ns.readySet('app', 3);
    expect(await servedVersions(ns)).toEqual(['v1', 'v1', 'v2']);
    await goTo(first, { rolloutPlan: null });
    expect((await ns.readySet('app', 3)).status).toMatchObject({ currentRevision: first, currentCustomVersion: 'v1' });
    expect(await servedVersions(ns)).toEqual(['v1', 'v1', 'v1']);
  });

  test('waits at each kind of gate until it agrees, and tells it what is being asked', async ({
    ns,
    onTestFinished,
  }) => {
    const gates = await startGatekeeper(onTestFinished);
    const gate = (type) => ({ type, name: type, url: gates.url(type), metadata: { ticket: 'OPS-7' } });
    await ns.applyAll(versionedSet('v1'), deployment('app', watchingApp({ replicas: 2 })));
    await ns.readySet('app', 2);

    await ns.apply(
      planned('v2', {
        rolloutWebhooks: [gate('initialize-rollout'), gate('finalize-rollout')],
        rolloutBatches: [
          { replicas: 1, batchRolloutWebhooks: [gate('post-batch-rollout')] },
          { batchRolloutWebhooks: [gate('pre-batch-rollout')] },
        ],
      }),
    );

    for (const { phase, batch, rollingState, served } of [
      { phase: 'initialize-rollout', batch: 0, rollingState: 'initializing', served: ['v1', 'v1'] },
      { phase: 'post-batch-rollout', batch: 0, rollingState: 'rollingInBatches', served: ['v1', 'v2'] },
      { phase: 'pre-batch-rollout', batch: 1, rollingState: 'rollingInBatches', served: ['v1', 'v2'] },
      { phase: 'finalize-rollout', batch: 1, rollingState: 'finalising', served: ['v2', 'v2'] },
    ]) {
      const { status } = await setSays(ns, new RegExp(`^AwaitingGate: .*gate ${phase} .*HTTP status 503`));
      expect(status).toMatchObject({ rollingState, currentBatch: batch, currentCustomVersion: 'v1' });
      expect(await servedVersions(ns)).toEqual(served);
      const { body, ...call } = gates.calls.at(-1);
      expect(call).toEqual({ name: phase, method: 'POST', contentType: 'application/json' });
      expect(JSON.parse(body)).toEqual({
        set: 'app',
        namespace: ns.name,
        revision: status.updateRevision,
        customVersion: 'v2',
        batch,
        phase,
        metadata: { ticket: 'OPS-7' },
      });
      gates.answer(phase, 200);
    }
    expect((await ns.readySet('app', 2)).status.currentCustomVersion).toBe('v2');
  });

  test('fails at the deadline where a gate only redirects, while another set’s gate hangs', async ({
    ns,
    onTestFinished,
  }) => {
    const gates = await startGatekeeper(onTestFinished);
    const gated = (name, type, strategy) => {
      const rolloutWebhooks = [{ type, name, url: gates.url(name), timeoutSeconds: 60 }];
      return planned('v2', { rolloutWebhooks }, strategy, name);
    };
    gates.answer('slow', 'never');
    gates.answer('app', 307);
    gates.answer('elsewhere', 200);
    await ns.applyAll(versionedSet('v1'), versionedSet('v1', {}, 'slow'), busyboxPod('app', watchingApp()));
    await Promise.all([ns.readySet('app', 1), ns.readySet('slow')]);
    await ns.apply(gated('slow', 'initialize-rollout'));
    await gates.asked('slow');

    await ns.apply(gated('app', 'finalize-rollout', { progressDeadlineSeconds: 5 }));

    expect(verdictOf(await failedSet(ns, 1))).toMatch(/^ProgressDeadlineExceeded: .*gate app .*HTTP status 307/);
    expect(await servedVersions(ns)).toEqual(['v1']);
    const names = gates.calls.map(({ name }) => name);
    expect(names.filter((name) => name !== 'app')).toEqual(['slow']);
    expect(verdictOf(await ns.get(configMapSets, 'slow'))).toMatch(/^AwaitingGate: .*gate slow .*has not agreed$/);
  });
});
