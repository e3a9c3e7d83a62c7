import * as fc from 'fast-check';
import { applyPatch } from 'rfc6902';
import { expect, test } from 'vitest';
import { patchBetween } from './patch.ts';

test('a patch leads from any list to any other', async () => {
  const name = fc.constantFrom('a', 'b', 'c', 'd');
  const scalar = fc.oneof(name, fc.nat(2), fc.constant(null));
  const entry = fc.oneof(scalar, fc.record({ name, 'x/~': fc.array(scalar) }, { requiredKeys: [] }));
  const object = fc.record({ list: fc.array(entry) }).map((value) => JSON.parse(JSON.stringify(value)));
  await fc.assert(
    fc.property(object, object, (before, after) => {
      const patched = structuredClone(before);
      expect(applyPatch(patched, patchBetween(before, after)).filter(Boolean)).toEqual([]);
      expect(patched).toEqual(after);
    }),
    { seed: 1, numRuns: 500 },
  );
});

test('entries are paired by name, however long the list', () => {
  const list = Array.from({ length: 20_000 }, (_, index) => ({ name: `v${index}` }));
  const changed = [{ name: 'new' }, { name: 'v0', more: 1 }, ...list.slice(2)];
  expect(patchBetween({ list }, { list: changed })).toEqual([
    { op: 'add', path: '/list/0', value: { name: 'new' } },
    { op: 'add', path: '/list/1/more', value: 1 },
    { op: 'remove', path: '/list/2' },
  ]);
});
