import { podKeys, STATE_LABEL } from '@configmapset/api';
import { applyPatch } from 'rfc6902';
import { expect, test } from 'vitest';
import { inject, settingsSchema } from '../admission/index.ts';
import { KEY } from '../simulation/controller.ts';
import { HANDLER } from '../simulation/workload.ts';
import { patchOf } from './pod-patch.ts';
import { encodeRecord } from './record.ts';
import { annotated, Fleet, KEYS, V1, V2 } from './testing/fleet.ts';

const stateOf = ({ object }) => object.metadata.labels[STATE_LABEL];
const onePod = (setup) => {
  const fleet = new Fleet({ replicas: { a: 1 }, ...setup });
  fleet.cluster.apply({ revision: V2 });
  return [fleet, fleet.pods[0]];
};

test('a hooked pod goes through every state, and is available only in Normal', () => {
  const [fleet, pod] = onePod({ lifecycle: { inPlaceUpdate: { labelsHandler: { [HANDLER]: 'true' } } } });
  const seen = new Set();
  fleet.until(() => {
    seen.add(`${stateOf(pod)} ${fleet.plan().status.availableReplicas}`);
    return fleet.status.currentRevision === V2;
  });

  expect([...seen]).toEqual(['PreparingUpdate 0', 'Updating 0', 'Updated 0', 'Normal 1']);
});

test.each([
  ['inPlaceUpdate', 'HotUpdate', 'PreparingUpdate'],
  ['preDelete', 'Recreate', 'PreparingDelete'],
])('a finalizer of %s keeps a pod from %s, and a withdrawn change gives the pod back', (hook, type, state) => {
  const lifecycle = { [hook]: { markPodNotReady: true, finalizersHandler: ['example.com/drain'] } };
  const [fleet, pod] = onePod({ effectPolicy: { type }, lifecycle });
  pod.update({ ...pod.object, metadata: { ...pod.object.metadata, finalizers: ['example.com/drain'] } });
  fleet.run(60);
  expect([stateOf(pod), pod.reportedReady, pod.agent.published]).toEqual([state, false, V1]);
  expect(fleet.verdict.message).toContain('waits for the removal of its finalizer example.com/drain');

  fleet.cluster.apply({ revision: V1 });
  fleet.untilReason('Complete');
  expect([stateOf(pod), pod.reportedReady, pod.target.id]).toEqual(['Normal', true, 'first']);
});

test('a hold that is withdrawn before Ready shows it keeps the pod unavailable for a while', () => {
  const [fleet, pod] = onePod({ effectPolicy: { type: 'ReStart' } });
  fleet.until(() => pod.target.hold);
  fleet.cluster.apply({ revision: V1 });
  fleet.until(() => !pod.target.hold);

  expect(fleet.plan().status).toMatchObject({ readyReplicas: 1, availableReplicas: 0 });
});

test("a set that is done with a pod releases neither another set's hold nor its state", () => {
  const [fleet, pod] = onePod({ effectPolicy: { type: 'ReStart' } });
  fleet.until(() => pod.target.hold);
  fleet.cluster.apply({ revision: V1 });

  const shared = structuredClone(pod.object);
  const set = { ...fleet.cluster.set, metadata: { name: 'other' } };
  set.spec = { ...set.spec, containers: [{ name: 'app', mountPath: '/etc/other' }] };
  const settings = settingsSchema.parse({ namespace: 'system', agent: { image: 'agent' } });
  applyPatch(shared, inject(shared, [{ set, agent: { container: { name: 'other' } } }], settings).patch);
  const move = { step: 'Restarting', disrupts: true, restartCounts: {} };
  const record = encodeRecord({ move }, { key: KEY, set: 'other', podUID: pod.uid });
  const { writes } = fleet.plan({ objects: [annotated(shared, { [podKeys('other').record]: record })] });
  const { labels, annotations } = patchOf(writes[0], 'web', KEY).metadata;

  expect(writes[0].change.target.hold).toBeUndefined();
  expect(labels).toEqual({ [STATE_LABEL]: 'Updating' });
  expect(Object.keys(annotations)).toEqual([KEYS.target, KEYS.record]);
});
