import { expect, test } from 'vitest';
import { planRollout } from '../rollout/index.ts';
import { observe, snapshotAt } from '../testing/released-rollout.ts';
import { overviewOf } from './overview.ts';
import { standingOf } from './standing.ts';

test('batches have the sizes that the planner gives them, which tells an empty label from an absent one', () => {
  const snapshot = snapshotAt('atSecondGate');
  const { set, pods } = snapshot;
  const rolloutPlan = { rolloutBatches: [{ replicas: 1 }, {}] };
  Object.assign(set.spec.updateStrategy, { matchLabelKeys: ['tier'], canarySoakSeconds: 0, rolloutPlan });
  pods[0].metadata.labels.tier = '';
  const { status, writes } = planRollout({ ...observe(snapshot), update: { id: '0000000000000003' } });
  set.status = status;

  expect(writes.filter(({ change }) => change)).toHaveLength(2);
  expect(overviewOf(set, standingOf(set), pods).steps.map((step) => step.pods)).toEqual([2, 0]);
});
