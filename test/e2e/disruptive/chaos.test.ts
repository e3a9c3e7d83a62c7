import { expect } from 'vitest';
import { faults } from '../../chaos/faults/index.ts';
import { ChaosRun } from '../../chaos/run.ts';
import { test } from '../../support/index.ts';

test(
  'the promises hold through one fault of each kind',
  { timeout: 400_000 },
  async ({ client, ns, signal, onTestFailed }) => {
    const story = [];
    onTestFailed(() => console.error(story.join('\n')));
    const log = (message) => story.push(`${new Date().toISOString()} ${message}`);

    const outcome = await new ChaosRun({ faults: faults.length, pods: 6, seed: 1, client, ns, signal, log }).play();

    expect(outcome.failures).toEqual([]);
    expect(outcome.struck.toSorted()).toEqual(faults.map(({ name }) => name).toSorted());
    expect(outcome.seen.confirmations).toBeGreaterThanOrEqual(12);
  },
);
