import { encodeTarget } from '@configmapset/protocol';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { annotated, configOf, KEYS, Scenario, V1, V2 } from './scenario.ts';

/** One pod has been updated, and the partition keeps the other on the first revision. */
async function halfway(effectPolicy) {
  const scenario = await Scenario.start({
    replicas: { a: 2 },
    updateStrategy: { partition: 1 },
    ...(effectPolicy && { effectPolicy }),
  });
  scenario.set.apply({ revision: V2 });
  await scenario.untilReason('AtPartition');
  const [[updated], [old]] = [scenario.on(V2), scenario.on(V1)];
  const planWith = (annotations) => scenario.plan({ objects: [updated.object, annotated(old.object, annotations)] });
  return { scenario, updated, old, planWith };
}

test('no annotation that somebody writes on a pod makes it count as updated', async () => {
  const { updated, old, planWith } = await halfway();
  const forgeries = [
    { [KEYS.currentRevision]: V2, [KEYS.updateRevision]: V2 },
    { [KEYS.target]: encodeTarget({ ...configOf(old).target, revision: V2 }) },
    { [KEYS.target]: encodeTarget(configOf(updated).target) },
    updated.object.metadata.annotations,
  ];

  expect(forgeries.map((forgery) => planWith(forgery).status.updatedReplicas)).toEqual([1, 1, 1, 1]);
});

test('garbled annotations count for nothing, and touch no other pod', async () => {
  const { updated, planWith } = await halfway();
  const garbage = fc.oneof(fc.string(), fc.json());
  await fc.assert(
    fc.property(fc.dictionary(fc.constantFrom(...Object.values(KEYS)), garbage), (annotations) => {
      const { status, writes } = planWith(annotations);

      expect(status).toMatchObject({ updatedReplicas: 1, currentRevision: V1 });
      expect(writes.map(({ pod }) => pod.uid)).not.toContain(updated.uid);
    }),
    { seed: 1 },
  );
});

test('a pod whose target is garbled gets a new one', async () => {
  const { planWith } = await halfway();
  const { writes } = planWith({ [KEYS.target]: '{' });

  expect(writes.map(({ change }) => change.target.revision)).toEqual([V1]);
});

test('a forged target cannot spare a pod its restart by naming another effect', async () => {
  const { scenario, old } = await halfway({ type: 'ReStart' });
  const target = { id: 'forged', revision: V2, effect: { ...configOf(old).target.effect, type: 'HotUpdate' } };
  const objects = [annotated(old.object, { [KEYS.target]: encodeTarget(target) })];
  const [{ key }] = scenario.plan({ objects }).queries;
  const status = { podUID: old.uid, target: 'forged', phase: 'Applied', revision: V2, publishedAt: scenario.now };
  const { writes } = scenario.plan({ objects, queryResults: new Map([[key, { kind: 'agent', status }]]) });

  expect(writes.map(({ change }) => change.record.confirmed)).toEqual([undefined]);
});

test.each([undefined, { type: 'ReStart' }])(
  'a lost record is made anew, and nothing reloads: %j',
  async (effectPolicy) => {
    const { scenario, updated } = await halfway(effectPolicy);
    const before = [configOf(updated).target.id, updated.app.version];
    updated.update(annotated(updated.object, { [KEYS.record]: 'lost' }));
    expect(scenario.plan().status.updatedReplicas).toBe(0);
    await scenario.run(30);

    expect([scenario.status.updatedReplicas, configOf(updated).target.id, updated.app.version]).toEqual([1, ...before]);
  },
);

test.each([
  ['its own word', {}, true],
  ["another pod's UID", { podUID: 'other' }, false],
  ['an earlier target', { target: 'first' }, false],
  ['another revision', { revision: V1 }, false],
  ['an update under way', { phase: 'Updating' }, false],
])("an agent's answer with %s confirms the pod or not", async (_, fields, confirms) => {
  const scenario = await Scenario.start({ replicas: { a: 1 } });
  const [pod] = scenario.pods;
  scenario.set.apply({ revision: V2 });
  await scenario.until(() => configOf(pod).target.revision === V2);
  const [{ key }] = scenario.plan().queries;
  const status = { podUID: pod.uid, target: configOf(pod).target.id, phase: 'Applied', revision: V2, ...fields };
  const { writes } = scenario.plan({ queryResults: new Map([[key, { kind: 'agent', status }]]) });

  expect(writes.some(({ change }) => change?.record.confirmed)).toBe(confirms);
});

test('only a live list makes a revision current', async () => {
  const scenario = await Scenario.start();
  scenario.set.apply({ revision: V2 });
  await scenario.until(() => scenario.on(V2).length === 4);
  await scenario.until(() => scenario.plan().status.updatedReplicas === 4);
  scenario.controller.kill(60);
  await scenario.run(30);

  expect(scenario.plan({ live: false }).needsLiveList).toBe(true);
  expect([false, true].map((live) => scenario.plan({ live }).status.currentRevision)).toEqual([V1, V2]);
});

test('a pod that was never injected is counted apart, and a condition says what to do', async () => {
  const scenario = await Scenario.start();
  const bare = { metadata: { name: 'bare', uid: 'bare', labels: { app: 'web' } }, spec: { containers: [] } };
  const { status, writes } = scenario.plan({ objects: [bare] });

  expect(writes).toEqual([]);
  expect(status).toMatchObject({ replicas: 1, uninjectedReplicas: 1, updatedReplicas: 0 });
  expect(status.conditions.find(({ type }) => type === 'Injected')).toMatchObject({
    status: 'False',
    message: expect.stringContaining('pod bare'),
  });
});
