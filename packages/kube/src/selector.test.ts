import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { coveringSelector, matchesSelector, selectorToString } from './selector.ts';

const requires = (key, operator, values) => ({ matchExpressions: [{ key, operator, values }] });

test.each([
  ['', {}, true],
  ['app=web,tier=', { matchLabels: { app: 'web', tier: '' } }, true],
  ['app=web,zone=', { matchLabels: { app: 'web', zone: '' } }, false],
  ['app in (db,web)', requires('app', 'In', ['db', 'web']), true],
  ['zone in (a)', requires('zone', 'In', ['a']), false],
  ['app notin (web)', requires('app', 'NotIn', ['web']), false],
  ['zone notin (a)', requires('zone', 'NotIn', ['a']), true],
  ['tier', requires('tier', 'Exists'), true],
  ['constructor', requires('constructor', 'Exists'), false],
  ['!zone', requires('zone', 'DoesNotExist'), true],
  ['app=web,!tier', { matchLabels: { app: 'web' }, ...requires('tier', 'DoesNotExist') }, false],
])('"%s" is spelt and matched as Kubernetes does', (text, selector, matches) => {
  expect(selectorToString(selector)).toBe(text);
  expect(matchesSelector(selector, { app: 'web', tier: '' })).toBe(matches);
});

test('an unknown operator matches nothing and cannot be spelt', () => {
  expect(matchesSelector(requires('app', 'Like'), { app: 'web' })).toBe(false);
  expect(() => selectorToString(requires('app', 'Like'))).toThrow('operator "Like"');
});

test('a covering selector keeps the labels that all require', () => {
  const selectors = [{ app: 'web', tier: 'front' }, { app: 'db' }, { app: 'web' }].map((matchLabels) => ({
    matchLabels,
  }));
  expect(selectorToString(coveringSelector(selectors))).toBe('app in (web,db)');
});

test('a covering selector misses nothing that one of its selectors matches', async () => {
  const [key, value] = [fc.constantFrom('app', 'tier', 'constructor'), fc.constantFrom('a', 'b', '')];
  const labels = fc.dictionary(key, value);
  const operator = fc.constantFrom('In', 'NotIn', 'Exists', 'DoesNotExist');
  const matchExpressions = fc.array(fc.record({ key, operator, values: fc.array(value) }), { maxLength: 1 });
  const selectors = fc.array(fc.record({ matchLabels: labels, matchExpressions }), { minLength: 1, maxLength: 3 });
  await fc.assert(
    fc.property(selectors, labels, (given, pod) => {
      fc.pre(given.some((selector) => matchesSelector(selector, pod)));
      expect(matchesSelector(coveringSelector(given), pod)).toBe(true);
    }),
    { seed: 1, numRuns: 500 },
  );
});
