import { ENABLED_ANNOTATION } from '@configmapset/api';
import { optedInWorkloadOf } from '@configmapset/core/workloads';
import { describe, expect, test } from 'vitest';
import { HOOK, moved, RESTART, Scenario, V2, V3 } from './scenario.ts';

const owner = { apiVersion: 'apps/v1', kind: 'StatefulSet', name: 'web', uid: 'web', controller: true };

function statefulSet(image) {
  const template = {
    metadata: { annotations: { [ENABLED_ANNOTATION]: 'true' } },
    spec: { containers: [{ name: 'main', image }] },
  };
  return optedInWorkloadOf('StatefulSet', {
    metadata: { name: 'web', uid: 'web' },
    spec: { replicas: 4, selector: {}, template },
    status: { replicas: 4, updatedReplicas: 0 },
  });
}

/** The pods that move when a new image and V3 come together, while the canary of V2 soaks. */
async function movedByRelease(effectPolicy, change = () => {}) {
  const scenario = await Scenario.start({ effectPolicy, updateStrategy: { canarySoakSeconds: 600 } });
  scenario.set.apply({ revision: V2 });
  await scenario.untilReason('Soaking');
  await scenario.run(30);
  const canary = scenario.canary.object.metadata.name;
  const objects = structuredClone(scenario.pods.map(({ object }) => object));
  for (const { metadata } of objects) metadata.ownerReferences = [owner];
  change(objects.find(({ metadata }) => metadata.name === canary));

  const { status } = scenario.plan({ objects, workloads: [statefulSet('app:1')] });
  const set = { ...scenario.set.object, status };
  const plan = scenario.plan({ objects, set, update: { id: V3 }, workloads: [statefulSet('app:2')] });
  expect(plan.status.workloads[0].release).toMatchObject({ revision: V3, by: 'User' });
  return moved(plan).map((name) => (name === canary ? 'the canary' : name));
}

describe('an old pod that a release finds on an abandoned revision', () => {
  test('serves on, since its workload may be taking another pod away', async () => {
    expect(await movedByRelease(RESTART)).toEqual([]);
  });

  test('goes back if that leaves it in service', async () => {
    expect(await movedByRelease(HOOK)).toEqual(['the canary']);
  });

  test('goes back if it is down', async () => {
    const fall = ({ status }) => {
      for (const condition of status.conditions) if (condition.type.endsWith('Ready')) condition.status = 'False';
      status.containerStatuses[0].ready = false;
    };
    expect(await movedByRelease(RESTART, fall)).toEqual(['the canary']);
  });
});
