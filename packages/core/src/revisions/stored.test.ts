import { readFileSync } from 'node:fs';
import { CHANGE_CAUSE_ANNOTATION, CUSTOM_VERSIONS_ANNOTATION } from '@configmapset/api';
import { decodeBundle, encodeBundle } from '@configmapset/protocol';
import { expect, test } from 'vitest';
import { bundleOf, historyOf, owningSet, revisionObject, withOwnership } from './index.ts';

const set = {
  metadata: {
    name: 'web',
    namespace: 'default',
    uid: 'uid',
    annotations: { [CHANGE_CAUSE_ANNOTATION]: 'More workers' },
  },
};
const files = (text) => new Map([['nginx.conf', Buffer.from(text)]]);
const stored = (text, sequence, owner = set) => revisionObject(owner, encodeBundle(files(text)), sequence, [text]);
const golden = JSON.parse(readFileSync(new URL('golden/controller-revision-v1.json', import.meta.url), 'utf8'));

test('the golden ControllerRevision is read, and written back the same', () => {
  const bundle = bundleOf(golden);

  expect(decodeBundle(bundle)).toEqual(files('worker_processes 4;\n'));
  expect(historyOf('web', [golden])).toMatchObject([
    { id: bundle.revision, sequence: 3, customVersions: ['v2', 'v1'] },
  ]);
  expect(revisionObject(set, bundle, 3, ['v2', 'v1'])).toEqual(golden);
});

test.each([
  [{ v: 2 }, 'UnknownVersion'],
  [undefined, 'Corrupt'],
  [{ v: 1, bundle: 'AAAA' }, 'Corrupt'],
  [stored('other content', 1).data, 'Corrupt'],
])('the data %j is refused as %s', (data, code) => {
  expect(() => bundleOf({ ...golden, data })).toThrow(expect.objectContaining({ code }));
});

test("history holds the set's own revisions, oldest first", () => {
  const foreign = stored('c', 3);
  foreign.metadata.ownerReferences = [{ apiVersion: 'apps/v1', kind: 'StatefulSet', name: 'web', controller: true }];
  const objects = [stored('b', 7), foreign, stored('d', 1, { metadata: { name: 'web-2' } }), stored('a', 2)];

  expect(historyOf('web', objects).map(({ customVersions }) => customVersions)).toEqual([['a'], ['b']]);
});

test.each(['{', '"v1"', '[1]'])('the aliases %s are none', (aliases) => {
  const object = stored('a', 1);
  object.metadata.annotations[CUSTOM_VERSIONS_ANNOTATION] = aliases;

  expect(historyOf('web', [object])[0].customVersions).toEqual([]);
});

test('a revision that is restored without its owner is still known, and is owned again', () => {
  const metadata = { ...golden.metadata, ownerReferences: undefined };

  expect(owningSet({ metadata })).toBe('web');
  expect(withOwnership(metadata, set)).toEqual(golden.metadata);
  expect(withOwnership(golden.metadata, set)).toBe(golden.metadata);
});
