import { symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { project, temporaryDirectory } from '../testing/fixtures.ts';
import { fingerprint } from './fingerprint.ts';

test('a swap changes the fingerprint exactly when names or contents differ', () => {
  const volume = temporaryDirectory();
  const after = (files) => (project(volume, files), fingerprint(volume));
  const variants = [
    {},
    { a: '' },
    { a: '1' },
    { b: '1' },
    { a: '1', b: '' },
    { 'x/a': '1' },
    { 'x/a': '2' },
    { '.a': '1' },
  ];

  const prints = variants.map(after);

  expect(new Set(prints).size).toBe(variants.length);
  expect(variants.map(after)).toEqual(prints);
});

test('a plain directory counts too, with links that dangle or lead in a circle', () => {
  const directory = temporaryDirectory();
  symlinkSync('.', join(directory, 'circle'));
  symlinkSync('nowhere', join(directory, 'dangling'));
  const before = fingerprint(directory);

  writeFileSync(join(directory, 'a'), '1');

  expect(fingerprint(directory)).not.toBe(before);
});
