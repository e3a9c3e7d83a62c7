import { expect, test } from 'vitest';
import { observe, snapshotAt } from '../../testing/released-rollout.ts';
import { contextOf } from '../context/context.ts';
import { resumeRollout, storedRollout } from './state.ts';

const resume = (snapshot) => resumeRollout(contextOf(observe(snapshot)));
const trial = { pod: 'a-1', uid: 'a-1' };
const soak = { since: '2030-01-01T00:00:17.879Z' };

test.for([
  ['soaking', 'Soaking'],
  ['passed', 'Passed'],
  ['atSecondGate', 'Passed'],
])('a rollout that release 0.1.0 left %s keeps all that it stored, and its canary is %s', ([moment, state]) => {
  const snapshot = snapshotAt(moment);
  const rollout = resume(snapshot);

  expect(rollout.canary).toEqual({ state, ...trial, soak });
  expect(storedRollout(rollout)).toMatchObject(snapshot.set.status.rollout);
});

test.for([
  ['not chosen yet', { passed: false }, { state: 'Selecting' }],
  ['not soaking yet', { ...trial, passed: false }, { state: 'Updating', ...trial }],
  ['turned off', { passed: true }, { state: 'Passed' }],
])('a canary of release 0.1.0 that was %s gets the state that its fields imply', ([, stored, canary]) => {
  const snapshot = snapshotAt('soaking');
  snapshot.set.status.rollout.canary = stored;

  expect(resume(snapshot).canary).toEqual(canary);
});

test.for([
  { state: 'Selecting', downPodsFollow: true, soakedSeconds: 7 },
  { state: 'Updating', ...trial, soakedSeconds: 7 },
  { state: 'Soaking', ...trial, soak, readySince: '2030-01-01T00:00:05.000Z' },
  { state: 'Passed', ...trial, soak },
  { state: 'Skipped', skipReason: 'SoakIsZero' },
])('a canary that is $state is resumed as it was stored', (canary) => {
  const snapshot = snapshotAt('soaking');
  snapshot.set.status.rollout = storedRollout({ ...resume(snapshot), canary });

  expect(resume(snapshot).canary).toEqual(canary);
});
