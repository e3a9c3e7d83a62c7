import { podKeys } from '@configmapset/api';
import { expect, test } from 'vitest';
import { revisionsOfPods } from '../revisions/index.ts';
import { KEY, observe, snapshotAt, V1, V2 } from '../testing/released-rollout.ts';
import { memberOf, patchOf, plan } from './index.ts';

/** As a caller of release 0.1.0 plans. */
function planAt(snapshot, facts = {}) {
  const { queryResults: answers, ...observation } = observe(snapshot);
  return plan({ ...observation, answers, pods: snapshot.pods.map((pod) => memberOf(pod, 'web', KEY)), ...facts });
}

test('a member has its fields of release 0.1.0, and the functions that took one still do', () => {
  const { pods } = snapshotAt('soaking');
  const members = pods.map((pod) => memberOf(pod, 'web', KEY));

  expect(members[0]).toMatchObject({ pod: pods[0], move: { to: V2 }, otherMoves: [], heldByOthers: false });
  expect(revisionsOfPods(members).toSorted()).toEqual([V1, V2]);
});

test('plan and patchOf take a rollout past its canary, under the names of release 0.1.0', () => {
  const snapshot = snapshotAt('soaking');
  const { wakeAt } = planAt(snapshot);
  expect(wakeAt).toBeGreaterThan(snapshot.now);

  snapshot.now += 60_000;
  expect(planAt(snapshot, { live: false }).wantsLiveList).toBe(true);
  const { notices, writes } = planAt(snapshot);
  expect(notices.map(({ reason }) => reason)).toContain('CanaryPassed');
  const write = writes.find(({ member }) => member.pod === snapshot.pods[1]);
  expect(patchOf(write, 'web', KEY).metadata.annotations[podKeys('web').target]).toContain(V2);
});

test('plan lists questions, and reads their answers', () => {
  const snapshot = snapshotAt('atSecondGate');
  const { key, gate } = planAt(snapshot).questions.find(({ kind }) => kind === 'gate');
  const answered = planAt(snapshot, { answers: new Map([[key, { kind: 'agreed' }]]) });

  expect([gate.name, answered.status.rollout.gatesPassed]).toEqual(['second', 2]);
});
