import { randomBytes } from 'node:crypto';
import { readFileSync } from 'node:fs';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { decodeBundle, encodeBundle, MAX_BUNDLE_BYTES, MAX_PLAIN_BYTES } from './bundle.ts';
import { revisionOf } from './files.ts';
import { FormatError } from './format-error.ts';
import { anyFiles, GOLDEN_FILES, outcomeOf, SEEDED } from './testing/samples.ts';

const HEADER_BYTES = 41;
const golden = {
  revision: revisionOf(GOLDEN_FILES),
  bytes: Buffer.from(readFileSync(new URL('golden/bundle-v1.hex', import.meta.url), 'utf8').replace(/\s/g, ''), 'hex'),
};
const oneFile = (content) => new Map([['a', content]]);
const codeOf = (bundle) => outcomeOf(() => decodeBundle(bundle)).code;

test('a stored bundle of version 1 can still be read', () => {
  expect(decodeBundle(golden)).toEqual(GOLDEN_FILES);
});

test('a new bundle has the golden header; only its compression may differ between releases of zlib', () => {
  expect(encodeBundle(GOLDEN_FILES).bytes.subarray(0, HEADER_BYTES)).toEqual(golden.bytes.subarray(0, HEADER_BYTES));
});

test('any files come back from their bundle, under their revision', async () => {
  await fc.assert(
    fc.property(anyFiles, (files) => {
      const bundle = encodeBundle(files);
      expect(bundle.revision).toBe(revisionOf(files));
      expect(decodeBundle(bundle)).toEqual(files);
    }),
    SEEDED,
  );
});

test('a damaged bundle is refused, or gives exactly its files', async () => {
  const damage = fc.record({ at: fc.nat(), cut: fc.nat(3), put: fc.uint8Array({ maxLength: 3 }) });

  await fc.assert(
    fc.property(anyFiles, fc.array(damage, { minLength: 1, maxLength: 3 }), (files, damages) => {
      const { revision, bytes } = encodeBundle(files);
      const damaged = [...bytes];
      for (const { at, cut, put } of damages) damaged.splice(at % bytes.length, cut, ...put);
      const outcome = outcomeOf(() => decodeBundle({ revision, bytes: Buffer.from(damaged) }));
      if (outcome instanceof FormatError) return;
      expect(outcome).toEqual(files);
    }),
    { ...SEEDED, numRuns: 1500 },
  );
});

test('arbitrary bytes behind any part of a sound header are refused', async () => {
  await fc.assert(
    fc.property(fc.nat(HEADER_BYTES), fc.uint8Array({ maxLength: 80, size: 'max' }), (sound, noise) => {
      const bytes = Buffer.concat([golden.bytes.subarray(0, sound), noise]);
      expect(() => decodeBundle({ ...golden, bytes })).toThrow(FormatError);
    }),
    { ...SEEDED, numRuns: 1500 },
  );
});

test('a bundle that is cut off anywhere is corrupt', () => {
  for (let length = 0; length < golden.bytes.length; length += 1) {
    expect(codeOf({ ...golden, bytes: golden.bytes.subarray(0, length) })).toBe('Corrupt');
  }
});

test('a sound bundle of another revision is corrupt', () => {
  expect(codeOf({ ...golden, revision: '0'.repeat(16) })).toBe('Corrupt');
});

test('a newer version is told apart from damage', () => {
  expect(codeOf({ ...golden, bytes: Buffer.from('CMSB\x02') })).toBe('UnknownVersion');
});

test('the largest revision fits, and one byte more does not', () => {
  const room = MAX_PLAIN_BYTES - 'a'.length - 8;

  expect(decodeBundle(encodeBundle(oneFile(Buffer.alloc(room)))).get('a').length).toBe(room);
  expect(() => encodeBundle(oneFile(Buffer.alloc(room + 1)))).toThrow('8193 KiB uncompressed, and the limit is 8192');
  expect(() => encodeBundle(oneFile(randomBytes(MAX_BUNDLE_BYTES)))).toThrow('KiB compressed, and the limit is 1000');
});

test('a bundle is inflated no further than its header says, and the header may not say more than the limit', () => {
  const bundle = encodeBundle(oneFile(Buffer.alloc(1 << 20)));

  bundle.bytes.writeUInt32BE(100, 5);
  expect(() => decodeBundle(bundle)).toThrow('truncated or damaged');
  bundle.bytes.writeUInt32BE(MAX_PLAIN_BYTES + 1, 5);
  expect(codeOf(bundle)).toBe('TooLarge');
  expect(codeOf({ ...bundle, bytes: Buffer.alloc(MAX_BUNDLE_BYTES + 1) })).toBe('TooLarge');
});
