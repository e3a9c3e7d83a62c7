import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { ListSplitter } from './list-splitter.ts';

const tricky = fc.string({ unit: fc.constantFrom('"', '\\', '{', '}', '[', ']', ',', 'é') });
const value = fc.oneof(tricky, fc.array(fc.dictionary(tricky, tricky)), fc.jsonValue({ maxDepth: 2 }));
const items = fc.array(fc.dictionary(tricky, value, { maxKeys: 3 }), { maxLength: 4 });

test('items and envelope come out whole, wherever the text is cut', async () => {
  const property = fc.property(
    items,
    tricky,
    fc.integer({ min: 1, max: 40 }),
    fc.nat(2),
    (items, token, size, indent) => {
      const envelope = { kind: token, items: [], metadata: { continue: token, list: [{}] } };
      const text = JSON.stringify({ ...envelope, items }, undefined, indent);
      const found = [];
      const splitter = new ListSplitter((json) => found.push(JSON.parse(json)));
      for (let at = 0; at < text.length; at += size) splitter.write(text.slice(at, at + size));
      expect(JSON.stringify(found)).toBe(JSON.stringify(items));
      expect(JSON.parse(splitter.envelope)).toEqual(envelope);
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 300 });
});
