import { expect, test } from 'vitest';
import { playHistory } from './history.ts';

const SEEDS_PER_TEST = 100;

test.each([1, 101, 201, 301])('the promises hold in a hundred histories from seed %i', { timeout: 60_000 }, (first) => {
  for (let seed = first; seed < first + SEEDS_PER_TEST; seed++)
    expect(() => playHistory(seed), `npm run simulate -- --replay ${seed}`).not.toThrow();
});

test.each([1320, 1938, 2489, 6485, 7502, 9718, 29267, 36565, 55125, 79314])(
  'they hold in history %i, which is one of the rare ones',
  (seed) => {
    expect(() => playHistory(seed)).not.toThrow();
  },
);

test('a seed always plays the same history, and another seed another', () => {
  const traceOf = (seed) => {
    const lines = [];
    playHistory(seed, (line) => lines.push(line));
    return lines;
  };

  expect(traceOf(7)).toEqual(traceOf(7));
  expect(traceOf(8)).not.toEqual(traceOf(7));
});
