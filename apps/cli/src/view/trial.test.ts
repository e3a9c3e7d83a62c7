import { overviewOf, standingOf } from '@configmapset/core/inspect';
import { expect, test } from 'vitest';
import { NEW, NOW, OLD, podsOf, setThatIs } from '../testing/fixtures.ts';
import { describeBake, describeCanary } from './trial.ts';

const overview = (set, pods) => overviewOf(set, standingOf(set), pods);
const withCanary = (canary) => setThatIs('Reconciling', 'Progressing', '', { rollout: { canary } });
const soak = { since: new Date(NOW).toISOString() };

test.each([
  ['Selecting', { state: 'Selecting', passed: false }],
  ['Updating: pod web-0', { state: 'Updating', pod: 'web-0', passed: false }],
  ['Soaking: pod web-0', { state: 'Soaking', pod: 'web-0', soak, passed: false }],
  ['Passed: pod web-0', { state: 'Passed', pod: 'web-0', soak, passed: true }],
  ['Skipped', { state: 'Skipped', passed: true }],
])('the canary reads "%s", also in the status of release 0.1.0, which has no state', (text, canary) => {
  expect(describeCanary(overview(withCanary(canary)))).toBe(text);
  expect(describeCanary(overview(withCanary({ ...canary, state: undefined })))).toBe(text);
});

test('a skipped canary says why, and is not shown as a step that is done', () => {
  const skipped = overview(withCanary({ state: 'Skipped', skipReason: 'NothingToFallBackOn', passed: true }));

  expect(describeCanary(skipped)).toBe('Skipped: no pod has run the current revision');
  expect(skipped.steps.map(({ name }) => name)).toEqual(['batch 0']);
});

test('the canary of a failed revision is not said to go on, and a complete rollout has none', () => {
  const canary = { state: 'Soaking', pod: 'web-0', soak, passed: false };
  const failed = setThatIs('Stalled', 'PodUnready', '', { rollout: { canary, failure: { reason: 'PodUnready' } } });

  expect(describeCanary(overview(failed))).toBe('Stopped while Soaking: pod web-0');
  expect(describeCanary(overview(setThatIs('Ready', 'Complete', '')))).toBeUndefined();
});

test.each([
  ['Running', undefined, 'Queued'],
  ['Failed', { reason: 'PreflightFailed' }, 'Queued'],
  ['Passed', undefined, 'Active'],
  ['Passed', { reason: 'PodUnready' }, 'Failed'],
])('with a preflight that is %s and the failure %o, the canary is a step that is %s', (state, failure, step) => {
  const rollout = { canary: { state: 'Selecting', passed: false }, preflight: { state }, failure };

  expect(overview(setThatIs('Reconciling', 'Progressing', '', { rollout })).steps[0].state).toBe(step);
});

test("the canary's pod is Soaking only once its soak has begun", () => {
  const pods = podsOf([1, { revision: NEW }]);
  const phaseIn = (state) =>
    overview(withCanary({ state, pod: pods[0].metadata.name, passed: false }), pods).pods[0].phase;

  expect([phaseIn('Updating'), phaseIn('Soaking')]).toEqual(['Verified', 'Soaking']);
});

test('the bake is shown until it ends or is turned off', () => {
  const baking = { until: new Date(NOW + 90_000).toISOString(), previousRevision: OLD, previousCustomVersion: 'v1' };
  const bakeAt = (now, updateStrategy = {}) =>
    describeBake(overview(setThatIs('Ready', 'Complete', '', { spec: { updateStrategy }, status: { baking } })), now);

  expect(bakeAt(NOW)).toBe('90s left: if b7e04d19 (v2) crashes most pods, 3f9a61c0 (v1) is current again');
  expect([bakeAt(NOW + 90_000), bakeAt(NOW, { bakeSeconds: 0 })]).toEqual([undefined, undefined]);
});
