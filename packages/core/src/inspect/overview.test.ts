import { expect, test } from 'vitest';
import { Fleet, moved, V2 } from '../rollout/testing/fleet.ts';
import { overviewOf } from './overview.ts';
import { standingOf } from './standing.ts';

test('batches have the sizes that the planner gives them, which tells an empty label from an absent one', () => {
  const rolloutPlan = { rolloutBatches: [{ replicas: 1 }, {}] };
  const fleet = new Fleet({ updateStrategy: { matchLabelKeys: ['tier'], canarySoakSeconds: 0, rolloutPlan } });
  fleet.cluster.apply({ revision: V2 });
  const objects = fleet.pods.map(({ object }) => structuredClone(object));
  objects[0].metadata.labels.tier = '';
  const plan = fleet.plan({ objects });
  const set = { ...fleet.cluster.set, status: plan.status };

  expect(moved(plan)).toHaveLength(2);
  expect(overviewOf(set, standingOf(set), objects).steps.map(({ pods }) => pods)).toEqual([2, 2]);
});
