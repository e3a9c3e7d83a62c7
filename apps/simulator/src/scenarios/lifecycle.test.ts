import { STATE_LABEL } from '@configmapset/api';
import { expect, test } from 'vitest';
import { HANDLER } from '../model/admission.ts';
import { configOf, Scenario, V1, V2 } from './scenario.ts';

const stateOf = ({ object }) => object.metadata.labels[STATE_LABEL];
const onePod = async (setup) => {
  const scenario = await Scenario.start({ replicas: { a: 1 }, ...setup });
  scenario.set.apply({ revision: V2 });
  return [scenario, scenario.pods[0]];
};

test('a hooked pod goes through every state, and is available only in Normal', async () => {
  const [scenario, pod] = await onePod({ lifecycle: { inPlaceUpdate: { labelsHandler: { [HANDLER]: 'true' } } } });
  const seen = new Set();
  await scenario.until(() => {
    seen.add(`${stateOf(pod)} ${scenario.plan().status.availableReplicas}`);
    return scenario.status.currentRevision === V2;
  });

  expect([...seen]).toEqual(['PreparingUpdate 0', 'Updating 0', 'Updated 0', 'Normal 1']);
});

test.each([
  ['inPlaceUpdate', 'HotUpdate', 'PreparingUpdate'],
  ['preDelete', 'Recreate', 'PreparingDelete'],
])('a finalizer of %s keeps a pod from %s, and a withdrawn change gives the pod back', async (hook, type, state) => {
  const lifecycle = { [hook]: { markPodNotReady: true, finalizersHandler: ['example.com/drain'] } };
  const [scenario, pod] = await onePod({ effectPolicy: { type }, lifecycle });
  pod.update({ ...pod.object, metadata: { ...pod.object.metadata, finalizers: ['example.com/drain'] } });
  await scenario.run(60);
  expect([stateOf(pod), pod.reportedReady, configOf(pod).agent.published]).toEqual([state, false, V1]);
  expect(scenario.ready.message).toContain('waits for the removal of its finalizer example.com/drain');

  scenario.set.apply({ revision: V1 });
  await scenario.untilReason('Complete');
  expect([stateOf(pod), pod.reportedReady, configOf(pod).target.id]).toEqual(['Normal', true, 'first']);
});

test('a hold that is withdrawn before Ready shows it keeps the pod unavailable for a while', async () => {
  const [scenario, pod] = await onePod({ effectPolicy: { type: 'ReStart' } });
  await scenario.until(() => configOf(pod).target.hold);
  scenario.set.apply({ revision: V1 });
  await scenario.until(() => !configOf(pod).target.hold);

  expect(scenario.plan().status).toMatchObject({ readyReplicas: 1, availableReplicas: 0 });
});
