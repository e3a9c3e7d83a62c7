import { expect, test } from 'vitest';
import { observe, snapshotAt, V1, V2 } from '../testing/released-rollout.ts';
import { planRollout } from './plan.ts';

const newTargets = ({ writes }) =>
  writes.filter(({ pod, change }) => change && change.target.id !== pod.target.id).map(({ pod }) => pod.name);

test.for(['soaking', 'passed', 'atSecondGate'])('taking over from release 0.1.0 moves no pod: %s', (moment) => {
  const plan = planRollout(observe(snapshotAt(moment)));

  expect([newTargets(plan), plan.evictions, plan.events]).toEqual([[], [], []]);
  expect(plan.status).toMatchObject({ currentRevision: V1, updateRevision: V2 });
  expect(plan.status.rollout.failure).toBeUndefined();
});

test('a soak that release 0.1.0 began ends when it would have, neither sooner nor later', () => {
  const snapshot = snapshotAt('soaking');
  const end = Date.parse(snapshot.set.status.rollout.canary.soak.since) + 60_000;
  const stateAt = (now) => planRollout(observe({ ...snapshot, now })).status.rollout.canary.state;

  expect([stateAt(end - 1), stateAt(end)]).toEqual(['Soaking', 'Passed']);
});

test('with gatesPassed and no gatesAgreed, only the gate that has yet to agree is asked, and the rollout completes', () => {
  const snapshot = snapshotAt('atSecondGate');
  const queryResults = new Map();
  const asked = [];
  // The last pod has had its probes' window.
  snapshot.now += 60_000;
  for (let round = 0; round < 3; round++) {
    const { status, queries } = planRollout({ ...observe(snapshot), queryResults });
    snapshot.set.status = status;
    for (const { key, gate } of queries.filter(({ kind }) => kind === 'gate')) {
      asked.push(gate.name);
      queryResults.set(key, { kind: 'agreed' });
    }
  }

  expect(asked).toEqual(['second']);
  expect(snapshot.set.status.currentRevision).toBe(V2);
});

test.for([false, true])('a gate put in front of one that agreed to release 0.1.0 is asked; paused: %s', (paused) => {
  const snapshot = snapshotAt('atSecondGate');
  const { updateStrategy } = snapshot.set.spec;
  updateStrategy.paused = paused;
  snapshot.set.status = planRollout(observe(snapshot)).status;

  const gates = updateStrategy.rolloutPlan.rolloutWebhooks;
  gates.unshift({ ...gates[0], name: 'added' });
  updateStrategy.paused = false;

  const { queries } = planRollout(observe(snapshot));
  expect(queries.filter(({ kind }) => kind === 'gate').map(({ gate }) => gate.name)).toEqual(['added']);
});
