import { expect, test } from 'vitest';
import { isAllowedUrl } from './gate-hosts.ts';

test.for([
  ['https://GATE.example/x', true],
  ['http://gate.example:81', true],
  ['https://tls.example', true],
  ['http://tls.example', false],
  ['http://a.b.svc.example', true],
  ['http://svc.example', false],
  ['http://notsvc.example', false],
  ['http://gate.example@other.example', false],
  ['http://gate.example.other.example', false],
  ['ftp://gate.example', false],
  ['gate.example', false],
])('%s is allowed: %s', ([url, expected]) => {
  expect(isAllowedUrl(url, ['Gate.example', 'tls.example:443', '*.svc.example'])).toBe(expected);
});
