import { posix } from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { decodeFiles, encodeFiles, fileNameError, isRevision, revisionOf } from './files.ts';
import { FormatError } from './format-error.ts';
import { anyFiles, GOLDEN_FILES, outcomeOf, SEEDED } from './testing/samples.ts';

test('revision ids are as the golden file has them', async () => {
  const samples = { none: new Map(), 'one empty file': new Map([['a', Buffer.alloc(0)]]), mixed: GOLDEN_FILES };
  const lines = Object.entries(samples).map(([name, files]) => `${revisionOf(files)} ${name}\n`);

  await expect(lines.join('')).toMatchFileSnapshot('golden/revisions.txt');
});

test('files come back from their encoding, so no two sets of files share one', async () => {
  await fc.assert(
    fc.property(anyFiles, (files) => {
      expect(decodeFiles(encodeFiles(files))).toEqual(files);
    }),
    SEEDED,
  );
});

test('a revision does not depend on the order of its files', async () => {
  await fc.assert(
    fc.property(anyFiles, (files) => {
      expect(revisionOf(new Map([...files].reverse()))).toBe(revisionOf(files));
      expect(isRevision(revisionOf(files))).toBe(true);
    }),
    SEEDED,
  );
});

test('whatever the bytes, they are refused or are the one encoding of files that stay inside their directory', async () => {
  const name = fc.string({ unit: fc.constantFrom('.', '.', '/', '\\', 'a', 'b', '\0', '\n', 'é'), maxLength: 4 });
  const field = name.map((text) => Buffer.from([0, 0, 0, Buffer.byteLength(text), ...Buffer.from(text)]));
  const piece = fc.oneof({ arbitrary: field, weight: 9 }, { arbitrary: fc.uint8Array({ maxLength: 6 }), weight: 1 });
  let accepted = 0;

  await fc.assert(
    fc.property(fc.array(piece, { minLength: 1, maxLength: 6 }), (pieces) => {
      const bytes = Buffer.concat(pieces);
      const files = outcomeOf(() => decodeFiles(bytes));
      if (files instanceof FormatError) return;
      accepted += 1;
      expect(encodeFiles(files)).toEqual(bytes);
      for (const file of files.keys()) expect(posix.dirname(posix.resolve('/share', file))).toBe('/share');
    }),
    { ...SEEDED, numRuns: 1500 },
  );
  expect(accepted).toBeGreaterThan(20);
});

test.each([
  '',
  '.',
  '..',
  '..data',
  '../a',
  'a/b',
  'a\n',
  'é',
  'x'.repeat(254),
  '.current_revision',
  '.post_hook_success_1',
])('the name %j is refused', (name) => {
  expect(fileNameError(name)).toBeDefined();
  expect(() => decodeFiles(encodeFiles(new Map([[name, Buffer.from('a')]])))).toThrow('the name of file 1');
});

test.each(['a', '.env', 'a..b', '-', '__proto__', 'x'.repeat(253)])('the name %j is allowed', (name) => {
  expect(fileNameError(name)).toBeUndefined();
});

test('a name that is given twice is refused', () => {
  const once = encodeFiles(new Map([['a', Buffer.from('1')]]));

  expect(() => decodeFiles(Buffer.concat([once, once]))).toThrow('repeated or out of order');
});
