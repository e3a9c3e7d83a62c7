import { encodeTarget } from '@configmapset/protocol';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { annotated, Fleet, KEYS, V1, V2 } from './testing/fleet.ts';

/** One pod has been updated, and the partition keeps the other on the first revision. */
function halfway(effectPolicy) {
  const fleet = new Fleet({
    replicas: { a: 2 },
    updateStrategy: { partition: 1 },
    ...(effectPolicy && { effectPolicy }),
  });
  fleet.cluster.apply({ revision: V2 });
  fleet.untilReason('AtPartition');
  const [[updated], [old]] = [fleet.on(V2), fleet.on(V1)];
  const planWith = (annotations) => fleet.plan({ objects: [updated.object, annotated(old.object, annotations)] });
  return { fleet, updated, old, planWith };
}

test('no annotation that somebody writes on a pod makes it count as updated', () => {
  const { updated, old, planWith } = halfway();
  const forgeries = [
    { [KEYS.currentRevision]: V2, [KEYS.updateRevision]: V2 },
    { [KEYS.target]: encodeTarget({ ...old.target, revision: V2 }) },
    { [KEYS.target]: encodeTarget(updated.target) },
    updated.object.metadata.annotations,
  ];

  expect(forgeries.map((forgery) => planWith(forgery).status.updatedReplicas)).toEqual([1, 1, 1, 1]);
});

test('garbled annotations count for nothing, and touch no other pod', async () => {
  const { updated, planWith } = halfway();
  const garbage = fc.oneof(fc.string(), fc.json());
  await fc.assert(
    fc.property(fc.dictionary(fc.constantFrom(...Object.values(KEYS)), garbage), (annotations) => {
      const { status, writes } = planWith(annotations);

      expect(status).toMatchObject({ updatedReplicas: 1, currentRevision: V1 });
      expect(writes.map(({ member }) => member.uid)).not.toContain(updated.uid);
    }),
    { seed: 1 },
  );
});

test('a pod whose target is garbled gets a new one', () => {
  const { writes } = halfway().planWith({ [KEYS.target]: '{' });

  expect(writes.map(({ change }) => change.target.revision)).toEqual([V1]);
});

test('a forged target cannot spare a pod its restart by naming another effect', () => {
  const { fleet, old } = halfway({ type: 'ReStart' });
  const target = { id: 'forged', revision: V2, effect: { ...old.target.effect, type: 'HotUpdate' } };
  const objects = [annotated(old.object, { [KEYS.target]: encodeTarget(target) })];
  const [{ key }] = fleet.plan({ objects }).questions;
  const status = { podUID: old.uid, target: 'forged', phase: 'Applied', revision: V2, publishedAt: fleet.cluster.now };
  const { writes } = fleet.plan({ objects, answers: new Map([[key, { kind: 'agent', status }]]) });

  expect(writes.map(({ change }) => change.record.confirmed)).toEqual([undefined]);
});

test.each([undefined, { type: 'ReStart' }])('a lost record is made anew, and nothing reloads: %j', (effectPolicy) => {
  const { fleet, updated } = halfway(effectPolicy);
  const before = [updated.target.id, updated.app.version];
  updated.update(annotated(updated.object, { [KEYS.record]: 'lost' }));
  expect(fleet.plan().status.updatedReplicas).toBe(0);
  fleet.run(30);

  expect([fleet.status.updatedReplicas, updated.target.id, updated.app.version]).toEqual([1, ...before]);
});

test.each([
  ['its own word', {}, true],
  ["another pod's UID", { podUID: 'other' }, false],
  ['an earlier target', { target: 'first' }, false],
  ['another revision', { revision: V1 }, false],
  ['an update under way', { phase: 'Updating' }, false],
])("an agent's answer with %s confirms the pod or not", (_, fields, confirms) => {
  const fleet = new Fleet({ replicas: { a: 1 } });
  const [pod] = fleet.pods;
  fleet.cluster.apply({ revision: V2 });
  fleet.until(() => pod.target.revision === V2);
  const [{ key }] = fleet.plan().questions;
  const status = { podUID: pod.uid, target: pod.target.id, phase: 'Applied', revision: V2, ...fields };
  const { writes } = fleet.plan({ answers: new Map([[key, { kind: 'agent', status }]]) });

  expect(writes.some(({ change }) => change?.record.confirmed)).toBe(confirms);
});

test('only a live list makes a revision current', () => {
  const fleet = new Fleet();
  fleet.cluster.apply({ revision: V2 });
  fleet.until(() => fleet.plan().wantsLiveList);

  expect([false, true].map((live) => fleet.plan({ live }).status.currentRevision)).toEqual([V1, V2]);
});

test('a pod that was never injected is counted apart, and a condition says what to do', () => {
  const fleet = new Fleet();
  const bare = { metadata: { name: 'bare', uid: 'bare', labels: { app: 'web' } }, spec: { containers: [] } };
  const { status, writes } = fleet.plan({ objects: [bare] });

  expect(writes).toEqual([]);
  expect(status).toMatchObject({ replicas: 1, uninjectedReplicas: 1, updatedReplicas: 0 });
  expect(status.conditions[3]).toMatchObject({ status: 'False', message: expect.stringContaining('pod bare') });
});
