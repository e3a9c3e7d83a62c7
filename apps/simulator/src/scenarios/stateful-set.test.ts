import { ENABLED_ANNOTATION } from '@configmapset/api';
import { optedInWorkloadOf } from '@configmapset/core/workloads';
import { describe, expect, test } from 'vitest';
import { HOOK, moved, RESTART, Scenario, V2, V3 } from './scenario.ts';

const owner = { apiVersion: 'apps/v1', kind: 'StatefulSet', name: 'web', uid: 'web', controller: true };

function statefulSet(image, { replicas = 4, created = 4 } = {}) {
  const template = {
    metadata: { annotations: { [ENABLED_ANNOTATION]: 'true' } },
    spec: { containers: [{ name: 'main', image }] },
  };
  return optedInWorkloadOf('StatefulSet', {
    metadata: { name: 'web', uid: 'web' },
    spec: { replicas, selector: {}, template },
    status: { replicas: created, updatedReplicas: 0 },
  });
}

function ownedPods(scenario) {
  const objects = structuredClone(scenario.pods.map(({ object }) => object));
  for (const { metadata } of objects) metadata.ownerReferences = [owner];
  return objects;
}

/** The pods that move when a new image and V3 come together, while the canary of V2 soaks. */
async function movedByRelease(effectPolicy, change = () => {}) {
  const scenario = await Scenario.start({ effectPolicy, updateStrategy: { canarySoakSeconds: 600 } });
  scenario.set.apply({ revision: V2 });
  await scenario.untilReason('Soaking');
  await scenario.run(30);
  const canary = scenario.canary.object.metadata.name;
  const objects = ownedPods(scenario);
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

describe('while one of four pods is being replaced', () => {
  const terminating = ([first, ...rest]) => [
    { ...first, metadata: { ...first.metadata, deletionTimestamp: '2030-01-01T00:00:00Z' } },
    ...rest,
  ];
  const gone = (pods) => pods.slice(1);
  const onLostNode = (pods) =>
    terminating(pods).map((pod, index) => (index === 0 ? { ...pod, spec: { ...pod.spec, nodeName: 'lost' } } : pod));
  const node = (name) => ({
    status: { conditions: [{ type: 'Ready', status: name === 'lost' ? 'Unknown' : 'True' }] },
  });

  async function planWith(effectPolicy, change, counts) {
    const scenario = await Scenario.start({ effectPolicy });
    const objects = change(ownedPods(scenario));
    return scenario.plan({ objects, node, update: { id: V2 }, workloads: [statefulSet('app:1', counts)] });
  }

  test.each([
    ['is terminating', terminating],
    ['has just gone', gone],
  ])('no other is taken out of service if it %s', async (_, change) => {
    const plan = await planWith(RESTART, change);

    expect(moved(plan)).toEqual([]);
    expect(plan.status.conditions[0].message).toContain('StatefulSet web has yet to replace a pod');
  });

  test.each([
    ['the update leaves it in service', HOOK, terminating],
    ['the pod is scaled away', RESTART, terminating, { replicas: 3 }],
    ['the StatefulSet cannot create the pod', RESTART, gone, { created: 3 }],
    ["the pod's node is lost", RESTART, onLostNode],
  ])('another moves if %s', async (_, effectPolicy, change, counts) => {
    expect(moved(await planWith(effectPolicy, change, counts))).toHaveLength(1);
  });
});
