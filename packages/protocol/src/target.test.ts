import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { FormatError } from './format-error.ts';
import { decodeTarget, encodeTarget } from './target.ts';
import { outcomeOf, SEEDED, withOneValueReplaced } from './testing/samples.ts';

const httpGet = {
  host: '::1',
  port: 9090,
  path: '/-/reload',
  scheme: 'HTTPS',
  method: 'POST',
  httpHeaders: [{ name: 'Authorization', value: 'Bearer $(TOKEN)' }],
  body: '{}',
};
const target = {
  id: 'a1-b2',
  revision: '0123456789abcdef',
  customVersion: 'v2',
  effect: {
    type: 'PostHook',
    readiness: 'Serving',
    timeoutSeconds: 30,
    failureThreshold: 3,
    check: { command: ['test', '-s', 'app.conf'] },
    postHook: {
      httpGet: [httpGet],
      tcpSocket: [{ host: 'localhost', port: 'admin' }],
      signal: [{ process: 'nginx', signal: 'SIGHUP' }],
      exec: [{ command: ['true'] }],
    },
    verify: {
      httpGet: { port: 80 },
      exec: { command: ['true'] },
      newWorkers: true,
      match: '$(REVISION)',
      changed: false,
    },
  },
  hold: true,
};
const withEffect = (change) => encodeTarget({ ...target, effect: { ...target.effect, ...change } });

test('a target with every field is written as the golden file has it, and read back whole', async () => {
  await expect(`${encodeTarget(target)}\n`).toMatchFileSnapshot('golden/target-v1.json');
  expect(decodeTarget(encodeTarget(target))).toStrictEqual(target);
});

test('fields that a newer controller has added are left out', () => {
  expect(decodeTarget(withEffect({ later: 1 }))).toStrictEqual(target);
});

test('a newer version is told apart from damage', () => {
  expect(outcomeOf(() => decodeTarget('{"v":2}')).code).toBe('UnknownVersion');
});

test.each([
  ['{', 'the target is not JSON'],
  ['[]', 'target must be an object'],
  ['{}', 'target.v must be an integer'],
  [encodeTarget({ ...target, id: 'a\n' }), 'target.id must be'],
  [encodeTarget({ ...target, revision: '../../etc/passwd' }), 'target.revision must be 16 hex digits'],
  [withEffect({ check: { command: [] } }), 'target.effect.check.command must be a list that is not empty'],
  [withEffect({ postHook: { tcpSocket: [{ port: 65536 }] } }), 'target.effect.postHook.tcpSocket[0].port must be'],
])('bad target %# is refused with the path of its fault', (json, message) => {
  expect(() => decodeTarget(json)).toThrow(message);
});

test('any text is refused with a FormatError, or gives a target that is safe in a file name and can be sent on', async () => {
  const json = encodeTarget(target);
  const cutOff = fc.nat(json.length).map((length) => json.slice(0, length));

  await fc.assert(
    fc.property(fc.oneof(fc.string(), fc.json(), cutOff, withOneValueReplaced(json)), (text) => {
      const decoded = outcomeOf(() => decodeTarget(text));
      if (decoded instanceof FormatError) return;
      expect(`${decoded.revision} ${decoded.id}`).toMatch(/^[0-9a-f]{16} [-\w]{1,64}$/);
      expect(decodeTarget(encodeTarget(decoded))).toStrictEqual(decoded);
    }),
    { ...SEEDED, numRuns: 1500 },
  );
});
