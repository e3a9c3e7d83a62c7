import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { FormatError } from './format-error.ts';
import {
  decodeStatus,
  hasSettled,
  MAX_ERROR_LENGTH,
  PHASES,
  statusDocument,
  statusInLog,
  statusPath,
} from './status.ts';
import { outcomeOf, SEEDED, withOneValueReplaced } from './testing/samples.ts';

const status = {
  podUID: '6c1f0f0e-7d0b-4d5c-9b1a-2f3e4d5c6b7a',
  target: 'a1-b2',
  hold: false,
  phase: 'Failed',
  revision: '0123456789abcdef',
  publishedAt: 1_700_000_000_000,
  initial: false,
  verified: false,
  error: 'check (nginx): exit code 1',
};
const encode = (given) => JSON.stringify(statusDocument(given));
const logLine = (given) => `{"level":"info","status":${encode(given)},"msg":"status"}\n`;

test('a status with every field is written as the golden file has it, and read back whole', async () => {
  await expect(`${encode(status)}\n`).toMatchFileSnapshot('golden/status-v1.json');
  expect(decodeStatus(encode(status))).toStrictEqual(status);
});

test('a long error is cut to what the reader accepts', () => {
  expect(decodeStatus(encode({ ...status, error: '😀e'.repeat(999) })).error).toHaveLength(MAX_ERROR_LENGTH);
});

test('any text is refused with a FormatError, or gives a status that can be written again', async () => {
  await fc.assert(
    fc.property(fc.oneof(fc.string(), fc.json(), withOneValueReplaced(encode(status))), (text) => {
      const decoded = outcomeOf(() => decodeStatus(text));
      if (decoded instanceof FormatError) return;
      expect(decodeStatus(encode(decoded))).toStrictEqual(decoded);
    }),
    { ...SEEDED, numRuns: 1500 },
  );
});

test('the newest status is found in a log, among any other lines and before one that is cut off', async () => {
  const noise = fc.array(fc.oneof(fc.string(), fc.json())).map((lines) => `${lines.join('\n')}\n`);
  const older = logLine({ ...status, phase: 'Updating' });

  await fc.assert(
    fc.property(noise, noise, fc.nat(older.length - 2), (before, after, cut) => {
      expect(statusInLog(older + before + logLine(status) + after + older.slice(0, cut))).toEqual(status);
      expect(statusInLog(before)).toBeUndefined();
    }),
    SEEDED,
  );
});

test('a status has settled only when it has ended for this very target and hold', () => {
  const awaited = { target: 'a1-b2', hold: false };

  expect(PHASES.filter((phase) => hasSettled({ ...status, phase }, awaited))).toEqual(['Applied', 'Failed']);
  expect(hasSettled(status, { ...awaited, target: 'other' })).toBe(false);
  expect(hasSettled(status, { ...awaited, hold: true })).toBe(false);
});

test('the path of a wait names the target, the hold and the time', () => {
  expect(statusPath({ target: 'a1', hold: true }, 900)).toBe('/status?target=a1&hold=true&waitMs=900');
});
