import { expect } from 'vitest';
import { faults } from '../chaos/faults/index.ts';
import { judge } from '../chaos/referee/index.ts';
import { ChaosRun } from '../chaos/run.ts';
import { summarize } from '../chaos/summary.ts';
import { test } from '../support/index.ts';

// The tests beside this one lose nodes, and the disruptive ones wait out a leader's Lease.
const slow = ['stop a node', 'cut off a node', 'freeze the leader', 'stop every replica'];
const kinds = faults.filter(({ name }) => !slow.includes(name));

test('the promises hold through one fault of each kind', async ({ client, ns, signal, onTestFailed }) => {
  const story = [];
  onTestFailed(() => console.error(story.join('\n')));
  const log = (message) => story.push(message);

  const outcome = await new ChaosRun({ kinds, count: kinds.length, seed: 1, client, ns, signal, log }).play();
  log(summarize(outcome));

  expect([...outcome.failures, ...judge(outcome.trace)]).toEqual([]);
  // Some objects exist only now and then.
  const certain = kinds.filter(({ lane }) => lane !== 'preflight' && lane !== 'copies');
  expect(outcome.struck).toEqual(expect.arrayContaining(certain.map(({ name }) => name)));
  expect(outcome.trace.journal.length).toBeGreaterThan(50);
});
