import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { DisruptionClaims } from './disruption-claims.ts';

test('a pod that two sets claim stays claimed until both have let it go', () => {
  const claims = new DisruptionClaims();
  claims.claim('a', ['web-0']);
  claims.claim('b', ['web-0']);

  claims.claim('a', []);
  expect([...claims.ofOtherSets('c')]).toEqual(['web-0']);
  claims.claim('b', []);
  expect([...claims.ofOtherSets('c')]).toEqual([]);
});

test('a set sees the newest claim of every other set, and never its own', async () => {
  const sets = ['a', 'b', 'c'];
  const claim = fc.record({ set: fc.constantFrom(...sets), pods: fc.subarray(['web-0', 'web-1', 'web-2', 'web-3']) });
  await fc.assert(
    fc.property(fc.array(claim), (made) => {
      const claims = new DisruptionClaims();
      for (const { set, pods } of made) claims.claim(set, pods);

      const newest = (owner) => made.findLast(({ set }) => set === owner)?.pods ?? [];
      for (const set of sets)
        expect(claims.ofOtherSets(set)).toEqual(new Set(sets.filter((other) => other !== set).flatMap(newest)));
    }),
    { seed: 1 },
  );
});
