import { expect, test } from 'vitest';
import { matchesSelector, selectorToString } from './selector.ts';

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
