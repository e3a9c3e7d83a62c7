import { expect, test } from 'vitest';
import { parseDuration } from './duration.ts';

test.each([
  ['90', 90_000],
  ['1h30m', 5_400_000],
  ['1.5s', 1500],
  ['5 m', undefined],
])('the duration %j is %s ms', (text, ms) => {
  expect(parseDuration(text)).toBe(ms);
});

test.each(['1000h', '9999999'])('%s is cut to the longest wait of a timer, which would else fire at once', (text) => {
  expect(parseDuration(text)).toBe(2 ** 31 - 1);
});
