import { describe, expect, test, vi } from 'vitest';
import { revisionId } from '../model/revisions.ts';
import { INVALID, Scenario, V2 } from './scenario.ts';

/** A pod has refused a revision and been taken back. `deliver` brings kubelet's late reports: unready, then Ready. */
async function justRolledBack() {
  const scenario = await Scenario.start();
  scenario.set.apply({ revision: INVALID, updateStrategy: { failurePolicy: 'Pause' } });
  await scenario.until(() => scenario.canary);
  const pod = scenario.canary;
  const update = pod.update.bind(pod);
  const reports = [];
  const delay = vi.spyOn(pod, 'update').mockImplementation((object) => {
    if (object.metadata === pod.object.metadata) reports.push(object.status);
    else update(object);
  });
  // The agent stays unready for long enough to fail its probe.
  await scenario.until(() => reports.length === 1);
  scenario.set.apply({ updateStrategy: {} });
  await scenario.until(() => reports.length === 2 && scenario.status.rollingState === 'rolloutFailed');
  delay.mockRestore();

  async function deliver() {
    for (const status of reports) {
      update({ ...pod.object, status });
      await scenario.run(0.5);
    }
  }
  return { scenario, pod, deliver };
}

describe('a pod whose failure Ready has yet to show', () => {
  test('is not available for a few seconds', async () => {
    const { scenario } = await justRolledBack();
    expect(scenario.status).toMatchObject({ readyReplicas: 4, availableReplicas: 3 });

    await scenario.run(6);
    expect(scenario.status.availableReplicas).toBe(4);
  });

  test('does not take the next bad config in addition to the canary', async () => {
    const { scenario, deliver } = await justRolledBack();
    const bad = revisionId(10, 'unready');
    scenario.set.apply({ revision: bad });
    await deliver();

    expect((await scenario.reach(bad)).size).toBe(1);
  });

  test('is given the fix once it has stayed down', async () => {
    const { scenario, pod } = await justRolledBack();
    scenario.cluster.afflict(pod, 'dependencyDown');
    scenario.set.apply({ revision: V2 });

    expect(await scenario.reach(V2)).toContain(pod.uid);
  });

  test('does not fail the fix when it shows', async () => {
    const { scenario, deliver } = await justRolledBack();
    scenario.set.apply({ revision: V2 });
    await scenario.run(2);
    await deliver();

    await scenario.untilReason('Complete');
    expect(scenario.on(V2)).toHaveLength(4);
  });
});
