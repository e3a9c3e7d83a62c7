import { canaryGate, ENABLED_ANNOTATION, TEMPLATE_ANNOTATION } from '@configmapset/api';
import { optedInWorkloadOf } from '@configmapset/core/workloads';
import { describe, expect, test } from 'vitest';
import { HOOK, moved, RESTART, Scenario, V2, V3 } from './scenario.ts';

const owner = { apiVersion: 'apps/v1', kind: 'StatefulSet', name: 'web', uid: 'web', controller: true };

function statefulSet(image, { replicas = 4, created = 4, updated = 0, updateStrategy } = {}) {
  const template = {
    metadata: { annotations: { [ENABLED_ANNOTATION]: 'true' } },
    spec: { containers: [{ name: 'main', image }] },
  };
  return optedInWorkloadOf('StatefulSet', {
    metadata: { name: 'web', uid: 'web' },
    spec: { replicas, updateStrategy, selector: {}, template },
    status: { replicas: created, updatedReplicas: updated },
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

const node = (name) => ({
  status: { conditions: [{ type: 'Ready', status: name === 'lost' ? 'Unknown' : 'True' }] },
});

describe('while one of four pods is being replaced', () => {
  const iso = (time) => new Date(time).toISOString();
  /** Each changes the first pod. */
  const terminating = ({ metadata }, now) => void (metadata.deletionTimestamp = iso(now + 30_000));
  const stuck = ({ metadata }, now) => void (metadata.deletionTimestamp = iso(now - 60_000));
  const gone = () => 'gone';
  const lost = (pod, now) => {
    terminating(pod, now);
    pod.spec.nodeName = 'lost';
  };
  const unscheduledFor = (ms) => (pod, now) => {
    Object.assign(pod, { status: { phase: 'Pending' } }).metadata.creationTimestamp = iso(now - ms);
    delete pod.spec.nodeName;
  };
  const readyFor =
    (ms) =>
    ({ status }, now) =>
      void (status.conditions.find(({ type }) => type === 'Ready').lastTransitionTime = iso(now - ms));

  async function planWith(change, { effectPolicy = RESTART, matchExpressions, ...workload } = {}) {
    const scenario = await Scenario.start({ effectPolicy });
    const all = ownedPods(scenario);
    const objects = change(all[0], scenario.now) === 'gone' ? all.slice(1) : all;
    const set = structuredClone(scenario.set.object);
    set.spec.selector.matchExpressions = matchExpressions;
    const workloads = [statefulSet('app:1', { updated: 4, ...workload })];
    const plan = scenario.plan({ set, objects, node, update: { id: V2 }, workloads });
    return { plan, taken: plan.writes.filter(({ change: each }) => each?.disrupts), now: scenario.now };
  }

  test.each([
    ['it is terminating', terminating],
    ['it is terminating under OnDelete', terminating, { updateStrategy: { type: 'OnDelete' } }],
    ['it has just gone', gone],
    ['its replacement has yet to meet the scheduler', unscheduledFor(1000)],
    ['its replacement has just turned Ready, and the StatefulSet rolls on', readyFor(0), { updated: 1 }],
  ])('no other is taken out of service if %s', async (_, change, setup) => {
    expect((await planWith(change, setup)).taken).toEqual([]);
  });

  test('the set says what it waits for, and looks again in time', async () => {
    const { plan, now } = await planWith(terminating);

    expect(plan.status.conditions[0].message).toContain('StatefulSet web has yet to replace a pod');
    expect(plan.requeueAt - now).toBeLessThanOrEqual(60_000);
  });

  test('another moves if the update leaves it in service', async () => {
    expect(moved((await planWith(terminating, { effectPolicy: HOOK })).plan)).toHaveLength(1);
  });

  test.each([
    ['it is scaled away', terminating, { replicas: 3 }],
    ['it is stuck terminating', stuck],
    ['its node is lost', lost],
    ['the StatefulSet cannot create it', gone, { created: 3 }],
    ['its replacement finds no node', unscheduledFor(10_000)],
    ['the StatefulSet does not roll on', readyFor(10_000), { updated: 1 }],
    [
      'the set may just not select it',
      gone,
      { matchExpressions: [{ key: 'index', operator: 'NotIn', values: ['0'] }] },
    ],
  ])('another is taken out of service if %s', async (_, change, setup) => {
    expect((await planWith(change, setup)).taken).toHaveLength(1);
  });
});

test.each([
  ['stays in service', 2, 1, 0],
  ['moves if the other is scaled away', 1, 1, 1],
  ['moves if all may be unavailable', 2, '100%', 1],
])('beside a pod that cannot end on its lost node, the last %s', async (_, replicas, maxUnavailable, count) => {
  const updateStrategy = { maxUnavailable };
  const scenario = await Scenario.start({ replicas: { a: 2 }, effectPolicy: RESTART, updateStrategy });
  const objects = ownedPods(scenario);
  objects[0].metadata.deletionTimestamp = new Date(scenario.now - 60_000).toISOString();
  objects[0].spec.nodeName = 'lost';
  const workloads = [statefulSet('app:1', { replicas, created: 2, updated: 2 })];
  const { writes, status } = scenario.plan({ objects, node, update: { id: V2 }, workloads });

  expect(writes.filter(({ change }) => change?.disrupts)).toHaveLength(count);
  expect(status.conditions[0].message.includes('is the last that serves')).toBe(count === 0);
});

test('an edit during a release is tried on the pod that waits behind its gate, and the other serves on', async () => {
  const scenario = await Scenario.start({ replicas: { a: 2 }, effectPolicy: RESTART });
  await scenario.run(60);
  const objects = ownedPods(scenario);
  const before = scenario.plan({ objects, workloads: [statefulSet('app:1', { replicas: 2, created: 2 })] });
  const released = statefulSet('app:2', { replicas: 2, created: 2, updated: 2 });
  for (const { metadata } of objects) metadata.annotations[TEMPLATE_ANNOTATION] = released.template.id;
  const [, gated] = objects;
  delete gated.spec.nodeName;
  gated.spec.schedulingGates = [{ name: canaryGate('web') }];
  gated.status = { phase: 'Pending' };
  const set = { ...scenario.set.object, status: before.status };
  const plan = scenario.plan({ objects, set, update: { id: V3 }, workloads: [released] });

  expect(plan.status.workloads[0].release).toMatchObject({ revision: V3, startsOnUpdate: true });
  expect(moved(plan)).toEqual([gated.metadata.name]);
});
