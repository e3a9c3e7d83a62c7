import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import {
  defaultSidecarName,
  hubNames,
  initContainerName,
  podKeys,
  revisionName,
  setLabelValue,
  volumeNames,
} from './names.ts';

const REVISION = '0123456789abcdef';
const PART = '[a-z0-9]([-a-z0-9]*[a-z0-9])?';
const DNS_LABEL = new RegExp(`^(?=.{1,63}$)${PART}$`);
const SUBDOMAIN = new RegExp(`^(?=.{1,253}$)${PART}(\\.${PART})*$`);
const LABEL_VALUE = /^[A-Za-z0-9]([-\w.]{0,61}[A-Za-z0-9])?$/;

function derive(set) {
  const { revisions, files } = volumeNames(set);
  return {
    objects: [...hubNames(set), revisionName(set, REVISION)],
    inPod: [defaultSidecarName(set), initContainerName(defaultSidecarName(set)), revisions, files],
    keys: Object.values(podKeys(set)),
    label: [setLabelValue(set)],
  };
}

/** The pattern, repeated to that length and given a legal end. */
const nameOf = (pattern, length, last = 'z') => `${''.padEnd(length - 1, pattern)}${last}`;
const LENGTHS = Array.from({ length: 253 }, (_, index) => index + 1);

test.for(['a', 'a.', 'ab.', 'a-', 'a------------'])('names derived from %s… are legal at every length', (pattern) => {
  const illegal = LENGTHS.flatMap((length) => {
    const { objects, inPod, keys, label } = derive(nameOf(pattern, length));
    return [
      ...objects.filter((name) => !SUBDOMAIN.test(name)),
      ...inPod.filter((name) => !DNS_LABEL.test(name)),
      ...[...label, ...keys.map((key) => key.split('/')[1])].filter((name) => !LABEL_VALUE.test(name)),
    ];
  });
  expect(illegal).toEqual([]);
});

test('sets whose names differ only at the end, or by a dot for a dash, share no derived name', async () => {
  await fc.assert(
    fc.property(fc.integer({ min: 3, max: 253 }), (length) => {
      const sets = [nameOf('a.', length), nameOf('a.', length, 'y'), nameOf('a-', length)];
      const all = sets.map(derive);
      for (const kind of Object.keys(all[0])) {
        const names = all.flatMap((derived) => derived[kind]);
        expect(new Set(names).size).toBe(names.length);
      }
    }),
    { seed: 1 },
  );
});

test('derived names never change, since running pods carry them', async () => {
  const sets = ['web', 'web.example.com', nameOf('medium-', 45), nameOf('long.', 253)];
  const text = sets.map((set) => [set, ...Object.values(derive(set)).flat()].join('\n  ')).join('\n');
  await expect(`${text}\n`).toMatchFileSnapshot('golden/names.txt');
});
