import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { compileMatch } from './match.ts';

const REVISION = '0123456789abcdef';
const V = '$(CUSTOM_VERSION)';
const matches = (match, customVersion, text) => compileMatch(match, { revision: REVISION, customVersion }).test(text);

test.each([
  [V, 'v1', ['v1', 'version=v1', '"v1"', 'running v1.', 'v1.1, then v1'], ['v1.1', 'v10', 'v1-rc1', 'v1+b', 'v1_2']],
  [V, '1', ['app/1 up'], ['2.1', '11', '2.1.3', 'v1']],
  [V, 'beta', ['(beta)'], ['v1-beta']],
  ['$(REVISION)', 'v1', [`at ${REVISION}.`], [`${REVISION}0`, `f${REVISION}`]],
  [`v${V}`, '1', ['v1'], ['v1.1', 'v11']],
  [`v?${V}`, '1', ['v1', '1'], ['11', '2.1']],
  [`[vV]${V}`, '1', ['V1'], ['V1-beta']],
  [`(v|release-)(${V})`, '1', ['v1', 'release-1'], ['release-10']],
  [`config-${V}`, 'v1', ['config-v1'], ['config-v1-beta']],
  [`\\w+-${V}`, 'v1', ['config-v1'], ['config-v1.1']],
  [`${V}-ok`, '1', ['1-ok'], ['2.1-ok', '11-ok']],
  [`${V}(-ok)?`, 'v1', ['v1', 'v1-ok'], ['v1-rc1']],
  [`${V}-[0-9a-f]{7}`, 'v1', ['v1-0123abc'], ['xv1-0123abc']],
  [`${V}\\.conf`, 'v1', ['v1.conf'], ['v1.1.conf']],
  [`${V}.conf`, 'v1', ['v1.conf'], ['v10conf']],
  [`${V}\\.(conf|yaml)`, 'v1', ['v1.yaml'], ['v1.1']],
  [`${V}\\.\\d+`, '1.2', ['1.2.3'], ['11.2.3']],
  [`${V}\\.$(REVISION)`, 'v1', [`v1.${REVISION}`], [`v1.${REVISION}0`]],
  [`running ${V}\\.`, 'v1', ['running v1.'], ['running v1.1']],
  [`${V}[ .]`, 'v1', ['v1. Next'], ['v1.1']],
  [`${V}\\b`, 'v1', ['v1'], ['v1.1']],
  [`^app1.*${V}.*$`, '1', ['app1 has 1, not 11'], ['app1 has 11', 'app1 has 2.1', 'app1 has 1.2']],
])('%s for %s finds the whole version only', (match, version, accepted, refused) => {
  expect([...accepted, ...refused].filter((text) => matches(match, version, text))).toEqual(accepted);
});

test('of two versions, one of which is part of the other, only the one that is served matches', async () => {
  const word = fc.stringMatching(/^[a-c0-2]{1,3}$/);
  const joint = fc.constantFrom('', '.', '-', '+', '_');
  const version = fc.tuple(word, joint, word).map((parts) => parts.join(''));
  const prefix = fc.tuple(word, joint).map((parts) => parts.join(''));
  const suffix = fc.tuple(joint, word).map((parts) => parts.join(''));
  const extension = fc.oneof(
    fc.tuple(prefix, fc.constant('')),
    fc.tuple(fc.constant(''), suffix),
    fc.tuple(prefix, suffix),
  );
  const usage = fc.constantFrom(
    [V, '%'],
    [V, 'using %.'],
    [`.*${V}.*`, '{"is":"%"}'],
    [`\\S*(${V})\\S*`, 'is=%'],
    [`v${V}`, 'v%'],
    [`${V}-ok`, '%-ok'],
    [`site_${V}\\.yml`, 'site_%.yml'],
  );
  await fc.assert(
    fc.property(version, extension, usage, (wanted, [before, after], [match, answer]) => {
      expect(matches(match, wanted, answer.replace('%', wanted))).toBe(true);
      expect(matches(match, wanted, answer.replace('%', before + wanted + after))).toBe(false);
    }),
    { seed: 1, numRuns: 2000 },
  );
});
