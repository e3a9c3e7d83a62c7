import { updateStrategy } from '@configmapset/api';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { batchTotal, maxUnavailableOf, lastBatch, quotaOf, scaled } from './limits.ts';

const anyAmount = fc.oneof(
  fc.nat(30),
  fc.nat(100).map((percent) => `${percent}%`),
);
const totals = (rolloutPlan, size) => {
  const strategy = updateStrategy.parse({ rolloutPlan });
  return Array.from({ length: lastBatch(strategy) + 1 }, (_, index) => batchTotal(strategy, index, size));
};

test('a percentage is the least whole number of pods that makes it up', async () => {
  expect(scaled('7%', 100)).toBe(7);
  await fc.assert(
    fc.property(fc.nat(100), fc.nat(100_000), (percent, size) => {
      expect(scaled(`${percent}%`, size)).toBe(Number((BigInt(percent) * BigInt(size) + 99n) / 100n));
    }),
    { seed: 1 },
  );
});

test('the budget is never nothing', () => {
  expect(maxUnavailableOf(updateStrategy.parse({ maxUnavailable: '1%' }), 0)).toBe(1);
});

test.each([
  [{ numBatches: 3 }, 10, [3, 6, 10]],
  [{ numBatches: 4 }, 2, [1, 2, 2, 2]],
  [{ rolloutBatches: [{ replicas: 1 }, { replicas: '30%' }, {}] }, 11, [1, 5, 11]],
  [{ rolloutBatches: [{ replicas: 9 }, { replicas: 1 }] }, 3, [3, 3]],
  [undefined, 5, [5]],
])('the plan %j splits %i pods at %j', (plan, size, expected) => {
  expect(totals(plan, size)).toEqual(expected);
});

test('quotas grow from batch to batch, and end at what the partition lets through', async () => {
  await fc.assert(
    fc.property(fc.array(anyAmount, { maxLength: 5 }), anyAmount, fc.nat(60), (sizes, partition, size) => {
      const rolloutBatches = [...sizes.map((replicas) => ({ replicas })), {}];
      const strategy = updateStrategy.parse({ partition, rolloutPlan: { rolloutBatches } });
      const quotas = rolloutBatches.map((_, index) => quotaOf(strategy, index, size));

      expect(quotaOf(strategy, -1, size)).toBe(0);
      expect(quotas).toEqual(quotas.toSorted((a, b) => a - b));
      expect(quotas.at(-1)).toBe(Math.max(0, size - scaled(partition, size)));
    }),
    { seed: 1 },
  );
});
