import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { decodeRecord, encodeRecord } from './record.ts';

const signer = { key: Buffer.from('golden'), set: 'web', podUID: 'uid' };
const record = {
  target: { id: '0123456789ab', revision: '0123456789abcdef' },
  confirmed: { at: 1_893_456_003_000, verified: true },
  error: 'check: exit code 1',
  fallback: { type: 'HotUpdate', readiness: 'Converged', timeoutSeconds: 30, failureThreshold: 3 },
  settlesAt: 1_893_456_008_000,
  move: {
    attempt: 'ba9876543210',
    to: '0123456789abcdef',
    step: 'Restarting',
    startedAt: 1_893_456_000_000,
    stepAt: 1_893_456_002_000,
    wasHealthy: true,
    disrupts: true,
    evicts: false,
    replaces: 'evicted',
    restartCounts: { app: 1 },
    restart: { publishedAt: 1_893_456_001_000, method: 'Image', requested: { app: 'containerd://1' } },
  },
};
const json = encodeRecord(record, signer);

test('a record with every field is written as the golden file has it, and read back whole', async () => {
  await expect(`${json}\n`).toMatchFileSnapshot('golden/record-v1.json');
  expect(decodeRecord(json, signer)).toStrictEqual(record);
});

test('the optional fields that came after release 0.1.0 are written as their golden file has them', async () => {
  const baseline = {
    containers: [{ name: 'app', health: 'unready', exits: 'one' }],
    steadilyReady: false,
    inherited: true,
    startupSeconds: 20,
  };
  const extended = {
    ...record,
    confirmed: { ...record.confirmed, publishedAt: 1_893_456_001_000 },
    move: { ...record.move, effectEdited: 'fedcba987654', baseline, previous: { ...record.move, step: 'Done' } },
    startupSeconds: 12,
    canary: true,
  };
  const written = encodeRecord(extended, signer);

  await expect(`${written}\n`).toMatchFileSnapshot('golden/record-v1-baseline.json');
  expect(decodeRecord(written, signer)).toStrictEqual(extended);
});

test.each([{ podUID: 'other' }, { set: 'other' }, { key: Buffer.from('other') }])('it is no record for %o', (other) => {
  expect(decodeRecord(json, { ...signer, ...other })).toBeUndefined();
});

test('it is no record with any character changed or missing', () => {
  for (let index = 0; index < json.length; index++) {
    for (const replacement of ['', json[index] === '7' ? '8' : '7'])
      expect(decodeRecord(json.slice(0, index) + replacement + json.slice(index + 1), signer)).toBeUndefined();
  }
});

test('nothing else is a record', async () => {
  await fc.assert(
    fc.property(fc.oneof(fc.json(), fc.string()), (text) => {
      expect(decodeRecord(text, signer)).toBeUndefined();
    }),
    { seed: 1 },
  );
});
