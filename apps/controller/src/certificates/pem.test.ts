import { expect, test } from 'vitest';
import { issue } from './issue.ts';
import { readIdentity, readKeyPair, secretData } from './pem.ts';

const [ours, theirs] = await Promise.all(['ours', 'theirs'].map((host) => issue([host], Date.now(), 60_000)));
const secretWith = (changes) => ({ data: secretData({ ...ours, ...changes }) });

test('an identity comes back from its Secret as it went in', () => {
  expect(readIdentity(secretWith({}))).toEqual(ours);
});

test.each([
  ['no data', {}],
  ['a certificate that is cut short', secretWith({ cert: ours.cert.slice(0, 200) })],
  ['a garbled key', secretWith({ key: 'garbage' })],
  ['the key of another certificate', secretWith({ key: theirs.key })],
])('a Secret with %s holds no key pair', (_case, secret) => {
  expect(readKeyPair(secret)).toBeUndefined();
});

test('a CA counts only if it signed the certificate, wherever it stands in ca.crt', () => {
  expect(readIdentity(secretWith({ ca: theirs.ca }))).toBeUndefined();
  expect(readIdentity(secretWith({ ca: theirs.ca + ours.ca }))).toEqual(ours);
});
