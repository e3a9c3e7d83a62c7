import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { aliasHolder, findRevision, prunable, revisionsOfPods, unknownRevision, withAlias } from './index.ts';

const revision = (id, ...customVersions) => ({ id, name: `web-${id}`, customVersions });
const history = [revision('a', 'v1', 'stable'), revision('b'), revision('c', 'a')];

test('a revision is found by id, name or alias, and an id comes before an alias', () => {
  const found = ['a', 'web-b', 'stable', 'v9'].map((wanted) => findRevision(history, wanted)?.id);

  expect(found).toEqual(['a', 'b', 'a', undefined]);
});

test('an unknown revision is refused with a list of those there are', () => {
  expect(unknownRevision(history, 'v9')).toBe('no stored revision is called "v9"; there are a (v1, stable), b, c (a)');
});

test('an alias stays with the content that had it first', () => {
  expect([aliasHolder(history, 'v1', 'b')?.id, aliasHolder(history, 'v1', 'a')]).toEqual(['a', undefined]);
});

test('a revision keeps its newest aliases, each once', () => {
  expect(withAlias(['v1', 'v2'], 'v2')).toEqual(['v2', 'v1']);
  expect(
    withAlias(
      Array.from({ length: 16 }, (_, index) => `v${index}`),
      'new',
    ),
  ).toHaveLength(16);
});

test('pruning takes the oldest unused revisions, and no more than the limit asks for', async () => {
  await fc.assert(
    fc.property(fc.array(fc.boolean()), fc.nat(8), (used, limit) => {
      const all = used.map((_, index) => revision(String(index)));
      const inUse = new Set(all.filter((_, index) => used[index]).map(({ id }) => id));
      const pruned = prunable(all, inUse, limit);

      expect(pruned).toEqual(all.filter((_, index) => !used[index]).slice(0, pruned.length));
      expect(all.length - pruned.length).toBe(Math.max(inUse.size, Math.min(all.length, limit)));
    }),
    { seed: 1 },
  );
});

test('revisions that pods have yet to load come first, and finished pods need none', () => {
  const podOn = (revision, confirmed, object = {}) => ({ object, agents: {}, target: { revision }, confirmed });
  const pods = [
    podOn('a', {}),
    podOn('b', undefined),
    podOn('c', {}, { spec: { restartPolicy: 'OnFailure' } }),
    podOn('d', undefined, { status: { phase: 'Succeeded' } }),
  ];

  expect(revisionsOfPods(pods)).toEqual(['b', 'c', 'a']);
});
