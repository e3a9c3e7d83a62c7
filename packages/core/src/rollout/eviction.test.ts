import { findCondition } from '@configmapset/api';
import { expect, test } from 'vitest';
import { KEY, observe, snapshotAt } from '../testing/released-rollout.ts';
import { planRollout, podPatchOf } from './index.ts';

function leaveService({ status }, now) {
  Object.assign(findCondition(status, 'Ready'), { status: 'False', lastTransitionTime: new Date(now).toISOString() });
}

test.for([
  ['serves', 'never', false],
  ['we have drained ourselves', 'after', true],
  ['was down already', 'before', true],
])('only a pod that is out of service may be evicted despite its budget: one that %s', ([, falls, overridesBudget]) => {
  const snapshot = snapshotAt('atSecondGate');
  const [pod] = (snapshot.pods = snapshot.pods.slice(0, 1));
  const { spec } = snapshot.set;
  spec.effectPolicy = { type: 'Recreate', readiness: spec.effectPolicy.readiness };
  spec.updateStrategy.rolloutPlan = undefined;
  if (falls === 'before') {
    leaveService(pod, snapshot.now);
    pod.status.containerStatuses[0].ready = false;
  }
  snapshot.now += 3_600_000;
  const plan = () => planRollout({ ...observe(snapshot), update: { id: '0000000000000003' } });

  const { status, writes } = plan();
  snapshot.set.status = status;
  Object.assign(pod.metadata.annotations, podPatchOf(writes[0], 'web', KEY).metadata.annotations);
  // A hold ends the pod's readiness, and leaves the app's as it is.
  if (falls === 'after') leaveService(pod, snapshot.now);

  expect(plan().evictions).toMatchObject([{ overridesBudget }]);
});
