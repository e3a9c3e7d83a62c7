import { ABORT_ANNOTATION } from '@configmapset/api';
import { describe, expect, test } from 'vitest';
import { revisionId } from '../simulation/configs.ts';
import { Fleet, V1, V2, V3 } from './testing/fleet.ts';

function changed(revision, strategy = {}) {
  const fleet = new Fleet();
  fleet.cluster.apply({ revision, updateStrategy: { canarySoakSeconds: 0, minReadySeconds: 120, ...strategy } });
  return fleet;
}

describe('pods that are younger than minReadySeconds', () => {
  test.each([1, 2])('wait while %i have yet to prove the update', (maxUnavailable) => {
    const fleet = changed(V2, { maxUnavailable });

    expect(fleet.reach(V2, 110).size).toBe(maxUnavailable);
    expect(fleet.reach(V2, 30).size).toBe(2 * maxUnavailable);
  });

  test('are spared a config that turns a pod unready', () => {
    const bad = revisionId(9, 'unready');

    expect(changed(bad).reach(bad).size).toBe(1);
  });

  test('do not wait for a pod on a revision that has been overtaken', () => {
    const fleet = changed(V2);
    fleet.run(10);
    fleet.cluster.apply({ revision: V3 });
    fleet.run(10);

    expect([fleet.on(V2).length, fleet.on(V3).length]).toEqual([0, 1]);
  });

  test('are rolled back without that wait', () => {
    const fleet = changed(V2, { maxUnavailable: 3 });
    fleet.run(10);
    expect(fleet.on(V2)).toHaveLength(3);
    fleet.cluster.apply({ updateStrategy: { canarySoakSeconds: 0, minReadySeconds: 120, maxUnavailable: 1 } });
    fleet.cluster.annotate(ABORT_ANNOTATION, V2);
    fleet.run(20);

    expect(fleet.on(V1)).toHaveLength(4);
  });
});
