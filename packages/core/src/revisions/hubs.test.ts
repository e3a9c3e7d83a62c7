import { bundleFile, MAX_BUNDLE_BYTES } from '@configmapset/protocol';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { hubData, placeBundles } from './index.ts';

const bundle = (revision, length) => ({ revision, bytes: { length } });
const revisions = (hubs) => hubs.map((hub) => hub.map(({ revision }) => revision));

test('no hub overflows, no bundle is there twice, the three most pressing fit, and a second run moves none', async () => {
  const anyBundle = fc.record({ kib: fc.integer({ min: 1, max: MAX_BUNDLE_BYTES / 1024 }), home: fc.nat(3) });
  await fc.assert(
    fc.property(fc.array(anyBundle, { maxLength: 9 }), (drawn) => {
      const bundles = drawn.map(({ kib }, index) => bundle(String(index), kib * 1024));
      const present = [0, 1, 2].map((hub) =>
        drawn.flatMap(({ home }, index) => (home === hub ? bundleFile(String(index)) : [])),
      );
      const hubs = placeBundles(bundles, present);

      for (const hub of hubs)
        expect(hub.reduce((sum, { bytes }) => sum + bytes.length, 0)).toBeLessThanOrEqual(2 ** 20);
      expect(new Set(hubs.flat()).size).toBe(hubs.flat().length);
      expect(hubs.flat()).toEqual(expect.arrayContaining(bundles.slice(0, 3)));
      const again = placeBundles(
        bundles,
        revisions(hubs).map((ids) => ids.map(bundleFile)),
      );
      expect(again.map((hub) => new Set(hub))).toEqual(hubs.map((hub) => new Set(hub)));
    }),
    { seed: 1, numRuns: 500 },
  );
});

test('a bundle stays in its overflow hub when room comes free in the first', () => {
  const hubs = placeBundles([bundle('new', 10), bundle('old', 10)], [[], [], [bundleFile('old')]]);

  expect(revisions(hubs)).toEqual([['new'], [], ['old']]);
});

test('a hub holds each bundle under the name that the agent looks for', () => {
  expect(hubData([{ revision: 'a', bytes: Buffer.from([255]) }])).toEqual({ [bundleFile('a')]: '/w==' });
});
