import { describe, expect, test } from 'vitest';
import { Fleet, moved, V2 } from './testing/fleet.ts';

/** The fleet's pods, of which all that are not on the update have just been reported unready, though they run. */
function afterKubeletRestart({ pods, cluster }) {
  const conditions = [{ type: 'Ready', status: 'False', lastTransitionTime: new Date(cluster.now).toISOString() }];
  return pods.map(({ object, target }) =>
    target.revision === V2 ? object : { ...object, status: { ...object.status, conditions } },
  );
}

function changed(strategy) {
  const fleet = new Fleet({ effectPolicy: { type: 'ReStart' }, updateStrategy: strategy });
  // Younger pods would be taken for ones that are starting.
  fleet.run(30);
  fleet.cluster.apply({ revision: V2 });
  return fleet;
}

describe('pods that have only just turned unready', () => {
  test('are moved within maxUnavailable, and are drained first', () => {
    const fleet = changed({ canarySoakSeconds: 0 });
    const { writes } = fleet.plan({ objects: afterKubeletRestart(fleet) });

    expect(writes.map(({ change }) => change.record.move.step)).toEqual(['Draining']);
  });

  test('wait for the canary', () => {
    const fleet = changed({ canarySoakSeconds: 60, maxUnavailable: 4 });
    fleet.untilReason('Soaking');

    expect(moved(fleet.plan({ objects: afterKubeletRestart(fleet) }))).toEqual([]);
  });

  test('do not go first, since they could not be the canary', () => {
    const fleet = changed({ canarySoakSeconds: 60 });
    const objects = afterKubeletRestart(fleet);
    const plan = fleet.plan({ objects });

    expect(moved(plan)).toEqual([]);
    expect(moved(fleet.plan({ objects, now: plan.wakeAt }))).toHaveLength(4);
  });

  test('are all moved once they have stayed so for a few seconds', () => {
    const fleet = changed({ canarySoakSeconds: 60 });
    fleet.untilReason('Soaking');
    const objects = afterKubeletRestart(fleet);
    const { wakeAt } = fleet.plan({ objects });

    expect(wakeAt - fleet.cluster.now).toBeLessThanOrEqual(3000);
    expect(moved(fleet.plan({ objects, now: wakeAt }))).toHaveLength(3);
  });
});
