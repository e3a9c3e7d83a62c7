import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { Pacer } from './pacer.ts';

test('all who ask get a turn, and no stretch of time holds more than the burst and the rate allow', async () => {
  const arrivals = fc.array(fc.nat(20_000), { maxLength: 30, size: 'max' });
  await fc.assert(
    fc.property(fc.integer({ min: 1, max: 200 }), arrivals, (perMinute, arrivals) => {
      const pacer = new Pacer(perMinute);
      const asking = arrivals.map((at, index) => ({ at, key: String(index) }));
      const turns = [];
      for (let asked = 0; asking.length > 0 && asked < 10_000; asked++) {
        const { at, key } = asking.sort((one, other) => one.at - other.at).shift();
        const waitMs = pacer.ask(key, at);
        if (waitMs > 0) asking.push({ at: at + waitMs, key });
        else turns.push(at);
      }
      expect(turns).toHaveLength(arrivals.length);
      const excess = turns.flatMap((from, first) =>
        turns.slice(first).map((to, others) => others + 1 - ((to - from) * perMinute) / 60_000),
      );
      expect(Math.max(0, ...excess)).toBeLessThan(Math.max(1, perMinute / 12) + 1e-6);
    }),
    { seed: 7 },
  );
});

test('a newcomer does not pass those in line, and a turn that is left or given back goes to the next', () => {
  const pacer = new Pacer(6);
  expect(['a', 'b', 'c'].map((key) => pacer.ask(key, 0))).toEqual([0, 10_000, 20_000]);
  expect(pacer.ask('d', 10_000)).toBe(20_000);
  pacer.leave('b');
  expect(pacer.ask('c', 10_000)).toBe(0);
  pacer.giveBack();
  expect(pacer.ask('d', 10_000)).toBe(0);
});
