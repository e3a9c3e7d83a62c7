import { describe, expect, test, vi } from 'vitest';
import { revisionId } from '../simulation/configs.ts';
import { Fleet, V2 } from './testing/fleet.ts';

/** A pod has refused a revision and been taken back. `echo` delivers kubelet's late reports: unready, then Ready. */
function justRolledBack() {
  const fleet = new Fleet();
  const [pod] = fleet.pods;
  const update = pod.update.bind(pod);
  const reports = [];
  const delay = vi.spyOn(pod, 'update').mockImplementation((object) => {
    if (object.metadata === pod.object.metadata) reports.push(object.status);
    else update(object);
  });
  // The agent stays unready for long enough to fail its probe.
  fleet.cluster.apply({ revision: revisionId(9, 'invalid'), updateStrategy: { failurePolicy: 'Pause' } });
  fleet.until(() => reports.length === 1);
  fleet.cluster.apply({ updateStrategy: {} });
  fleet.until(() => reports.length === 2 && fleet.status.rollingState === 'rolloutFailed');
  delay.mockRestore();

  function echo() {
    for (const status of reports) {
      update({ ...pod.object, status });
      fleet.run(0.5);
    }
  }
  return { fleet, echo };
}

describe('a pod whose failure Ready has yet to show', () => {
  test('is not available for a few seconds', () => {
    const { fleet } = justRolledBack();
    expect(fleet.status).toMatchObject({ readyReplicas: 4, availableReplicas: 3 });

    fleet.run(6);
    expect(fleet.status.availableReplicas).toBe(4);
  });

  test('does not take the next bad config in addition to the canary', () => {
    const { fleet, echo } = justRolledBack();
    const bad = revisionId(10, 'unready');
    fleet.cluster.apply({ revision: bad });
    echo();

    expect(fleet.reach(bad).size).toBe(1);
  });

  test('is given the fix once it has stayed down', () => {
    const { fleet } = justRolledBack();
    fleet.pods[0].app.hangsUntil = Infinity;
    fleet.cluster.apply({ revision: V2 });

    expect([...fleet.reach(V2, 8)]).toEqual([fleet.pods[0].uid]);
  });

  test('does not fail the fix when it shows', () => {
    const { fleet, echo } = justRolledBack();
    fleet.cluster.apply({ revision: V2 });
    fleet.run(2);
    echo();

    fleet.untilReason('Complete');
    expect(fleet.on(V2)).toHaveLength(4);
  });
});
