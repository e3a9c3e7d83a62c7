import { expect, test } from 'vitest';
import { playHistory } from './history.ts';

const SEEDS_PER_TEST = 100;

test.each([1, 101, 201, 301])('the promises hold in a hundred histories from seed %i', async (first) => {
  for (let seed = first; seed < first + SEEDS_PER_TEST; seed++)
    await expect(playHistory(seed), `npm run simulate -- --replay ${seed}`).resolves.toBeUndefined();
});

test('a seed always plays the same history, and another seed another', async () => {
  const traceOf = async (seed) => {
    const lines = [];
    await playHistory(seed, (line) => lines.push(line)).catch((error) => lines.push(error.message));
    return lines;
  };

  for (let seed = 1; seed <= 30; seed++) expect(await traceOf(seed)).toEqual(await traceOf(seed));
  expect(await traceOf(8)).not.toEqual(await traceOf(7));
});
