import { overviewOf, standingOf } from '@configmapset/core/inspect';
import { expect, test } from 'vitest';
import { moved, Scenario, V2 } from './scenario.ts';

test('batches have the sizes that the planner gives them, which tells an empty label from an absent one', async () => {
  const rolloutPlan = { rolloutBatches: [{ replicas: 1 }, {}] };
  const scenario = await Scenario.start({
    updateStrategy: { matchLabelKeys: ['tier'], canarySoakSeconds: 0, rolloutPlan },
  });
  scenario.set.apply({ revision: V2 });
  const objects = scenario.pods.map(({ object }) => structuredClone(object));
  objects[0].metadata.labels.tier = '';
  const plan = scenario.plan({ objects });
  const set = { ...scenario.set.object, status: plan.status };

  expect(moved(plan)).toHaveLength(2);
  expect(overviewOf(set, standingOf(set), objects).steps.map(({ pods }) => pods)).toEqual([2, 2]);
});
