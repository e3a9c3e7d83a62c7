import { matchesSelector } from '@configmapset/kube/selector';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { implies } from './selector-rules.ts';

test('a selector implies itself, and no other that would reject one of its pods', async () => {
  const key = fc.constantFrom('a', 'b');
  const requirement = fc.oneof(
    fc.record({ key, operator: fc.constantFrom('In', 'NotIn'), values: fc.subarray(['1', '2'], { minLength: 1 }) }),
    fc.record({ key, operator: fc.constantFrom('Exists', 'DoesNotExist') }),
  );
  const selector = fc.record({ matchExpressions: fc.array(requirement, { minLength: 1, maxLength: 2 }) });
  const choices = (name) => [{}, ...['1', '2', '3'].map((value) => ({ [name]: value }))];
  const pods = choices('a').flatMap((a) => choices('b').map((b) => ({ ...a, ...b })));
  await fc.assert(
    fc.property(selector, selector, (narrow, wide) => {
      const isOutside = (labels) => matchesSelector(narrow, labels) && !matchesSelector(wide, labels);
      expect(implies(narrow, narrow)).toBe(true);
      expect(implies(narrow, wide) && pods.some(isOutside)).toBe(false);
    }),
    { seed: 1, numRuns: 1000 },
  );
});
