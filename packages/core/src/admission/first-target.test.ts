import { podKeys } from '@configmapset/api';
import { decodeTarget } from '@configmapset/protocol';
import { expect, test } from 'vitest';
import { effectOf } from '../effect.ts';
import { giveFirstTarget } from './first-target.ts';
import { podOf, REVISION as CURRENT, setOf } from './fixtures.ts';

const UPDATE = 'f'.repeat(16);
const keys = podKeys('web');
const job = { restartPolicy: 'Never' };
const failing = { type: 'HotUpdate', check: { command: ['false'] } };
const proven = (effectPolicy) => effectOf(setOf({ effectPolicy }).spec.effectPolicy);
const updating = (rollout) => ({
  updateRevision: UPDATE,
  updateCustomVersion: 'v2',
  currentCustomVersion: 'v1',
  rollout,
});
const awaitingCanary = updating({ canary: { state: 'Selecting', awaitsPod: true, passed: false } });

function firstTarget(status, podSpec, effectPolicy = failing) {
  const set = setOf({ effectPolicy });
  const annotations = { [keys.target]: 'copied', [keys.record]: 'copied' };
  const revision = giveFirstTarget(annotations, podOf(podSpec).spec, { ...set, status: { ...set.status, ...status } });
  const json = annotations[keys.target];
  return { revision, annotations, target: json ? decodeTarget(json) : undefined };
}

test.for([
  ['with no rollout', { provenEffect: proven({ type: 'HotUpdate' }) }],
  ['before the controller has seen it', { observedGeneration: 0 }],
  ['on the current revision of a rollout', updating({})],
  ['on the update, in the middle of its rollout', { ...updating({ effectEdited: 'x' }), startRevision: UPDATE }],
])('a new check that always fails does not keep a pod from starting %s', ([, status]) => {
  for (const podSpec of [{}, job]) expect(firstTarget(status, podSpec).target.effect).not.toHaveProperty('check');
});

test("a pod starts with the effect that last worked, and with its own number for that effect's named port", () => {
  const check = { command: ['true'] };
  const provenEffect = proven({ type: 'PostHook', check, postHook: { httpGet: [{ port: 'admin' }] } });
  const containers = [{ name: 'main', ports: [{ name: 'admin', containerPort: 9000 }] }];

  expect(firstTarget({ provenEffect }, { containers }).target.effect).toMatchObject({
    type: 'PostHook',
    check,
    postHook: { httpGet: [{ port: 9000 }] },
  });
});

test('a check that came with the update guards the pods that start on the update', () => {
  const status = { ...updating({}), startRevision: UPDATE, provenEffect: proven({ type: 'HotUpdate' }) };

  expect(firstTarget(status).target).toMatchObject({ revision: UPDATE, effect: { check: failing.check } });
});

test.for([
  ['a canary', awaitingCanary],
  ['a replacement pod', updating({ successors: [{ pod: 'web-0' }] })],
])('while the controller awaits %s, a new pod gets no target, and keeps none that it brought', ([, status]) => {
  const { revision, annotations } = firstTarget(status);

  expect([revision, ...new Set(Object.values(annotations))]).toEqual(['', '']);
  expect(Object.keys(annotations)).not.toContain(keys.record);
});

test.for(['Never', 'OnFailure'])(
  "a Job's pod (%s) starts on the update only while the set has no pod",
  (restartPolicy) => {
    const startOf = (status) => firstTarget(status, { restartPolicy }).target;

    expect(startOf(awaitingCanary)).toMatchObject({ revision: UPDATE, customVersion: 'v2' });
    for (const rollout of [{ canary: { state: 'Soaking' } }, { successors: [{ pod: 'web-0' }] }])
      expect(startOf(updating(rollout))).toMatchObject({ revision: CURRENT, customVersion: 'v1' });
  },
);
