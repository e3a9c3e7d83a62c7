import { ABORT_ANNOTATION } from '@configmapset/api';
import { describe, expect, test } from 'vitest';
import { revisionId } from '../model/revisions.ts';
import { Scenario, V1, V2, V3 } from './scenario.ts';

async function changed(revision, strategy = {}) {
  const scenario = await Scenario.start();
  scenario.set.apply({ revision, updateStrategy: { canarySoakSeconds: 0, minReadySeconds: 120, ...strategy } });
  return scenario;
}

describe('pods that are younger than minReadySeconds', () => {
  test.each([1, 2])('wait while %i have yet to prove the update', async (maxUnavailable) => {
    const scenario = await changed(V2, { maxUnavailable });

    expect((await scenario.reach(V2, 110)).size).toBe(maxUnavailable);
    expect((await scenario.reach(V2, 30)).size).toBe(2 * maxUnavailable);
  });

  test('are spared a config that turns a pod unready', async () => {
    const bad = revisionId(9, 'unready');
    const scenario = await changed(bad);

    expect((await scenario.reach(bad)).size).toBe(1);
  });

  test('do not wait for a pod on a revision that has been overtaken', async () => {
    const scenario = await changed(V2);
    await scenario.run(10);
    scenario.set.apply({ revision: V3 });
    await scenario.run(10);

    expect([scenario.on(V2).length, scenario.on(V3).length]).toEqual([0, 1]);
  });

  test('are rolled back without that wait', async () => {
    const scenario = await changed(V2, { maxUnavailable: 3 });
    await scenario.run(10);
    expect(scenario.on(V2)).toHaveLength(3);
    scenario.set.apply({ updateStrategy: { canarySoakSeconds: 0, minReadySeconds: 120, maxUnavailable: 1 } });
    scenario.set.annotate(ABORT_ANNOTATION, V2);
    await scenario.run(20);

    expect(scenario.on(V1)).toHaveLength(4);
  });
});
