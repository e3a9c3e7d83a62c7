import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:https';
import { expect, onTestFinished, test } from 'vitest';
import { freePort, startApp, temporaryDirectory } from '../testing/fixtures.ts';
import { MAX_CAPTURE_BYTES } from './capture.ts';
import { openAndClose } from './endpoint.ts';
import { callHttp, expandHeader } from './http.ts';
import { withTimeout } from './timing.ts';

const never = new AbortController().signal;

test('a call carries its method, path, headers and body', async () => {
  const { port, calls } = await startApp(() => 'done');
  const httpHeaders = [
    { name: 'Host', value: 'app.example' },
    { name: 'X-Tag', value: 'a' },
    { name: 'x-tag', value: 'b' },
  ];

  const body = await callHttp({ port, method: 'DELETE', path: 'a b/é?x=%20', httpHeaders, body: 'ü' }, never);

  expect(body.toString()).toBe('done');
  expect(calls).toMatchObject([
    { method: 'DELETE', url: '/a%20b/%C3%A9?x=%20', body: 'ü', headers: { host: 'app.example', 'x-tag': 'a, b' } },
  ]);
});

test.each([
  ['127.0.0.1', undefined],
  ['::1', undefined],
  ['::1', 'localhost'],
  ['::1', '[::1]'],
])('an app that listens only on %s is reached with the host %s', async (address, host) => {
  const { port, calls } = await startApp(undefined, { host: address, port: await freePort() });

  await callHttp({ host, port }, never);
  await openAndClose({ host, port }, never);

  expect(calls).toHaveLength(1);
});

test('a redirect is a success and is not followed', async () => {
  const { port, calls } = await startApp((_, response) => void response.writeHead(302, { location: '/next' }).end());

  await callHttp({ port }, never);

  expect(calls).toHaveLength(1);
});

test('HTTPS takes a self-signed certificate, unless it is to be checked', async () => {
  const cwd = temporaryDirectory();
  const request = 'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=app -keyout key -out cert';
  execFileSync('openssl', request.split(' '), { cwd, stdio: 'ignore' });
  const [key, cert] = [readFileSync(`${cwd}/key`), readFileSync(`${cwd}/cert`)];
  const server = createServer({ key, cert }, (_, response) => response.end('secure')).listen(0, '127.0.0.1');
  onTestFinished(() => void server.close());
  await once(server, 'listening');
  const call = { port: server.address().port, scheme: 'HTTPS' };

  expect(String(await callHttp(call, never))).toBe('secure');
  await expect(callHttp(call, never, { accepts: () => true, checksCertificate: true })).rejects.toThrow('SELF_SIGNED');
});

test('an endless body is cut off', async () => {
  const { port } = await startApp((_, response) => void response.write(Buffer.alloc(3 * MAX_CAPTURE_BYTES)));

  expect((await callHttp({ port }, never)).length).toBe(MAX_CAPTURE_BYTES);
});

test.each([
  ['an error status', () => 400, 'HTTP status 400'],
  ['a dropped connection', (_, response) => void response.destroy(), 'the call failed (ECONNRESET)'],
  ['silence', () => undefined, 'timed out after 0.5 s'],
  ['a body that never ends', (_, response) => void response.write('a'), 'timed out after 0.5 s'],
])('%s is a rejection', async (_, answer, message) => {
  const { port } = await startApp(answer);

  const call = withTimeout(0.5, never, (limit) => callHttp({ port }, limit));

  await expect(call).rejects.toMatchObject({ kind: 'rejected', message });
});

test('a refused connection means that the app is not there', async () => {
  const port = await freePort();

  await expect(callHttp({ port }, never)).rejects.toMatchObject({ kind: 'absent' });
  await expect(openAndClose({ port }, never)).rejects.toMatchObject({ kind: 'absent' });
});

test('a header may escape a reference, and says what is wrong without quoting a value', () => {
  expect(expandHeader('H', '$(A) $$(A) $A', { A: '$(B)' })).toBe('$(B) $(A) $A');
  expect(() => expandHeader('H', '$(A)', {})).toThrow("the header H needs A in the agent's environment");
  expect(() => expandHeader('H', '$(A)', { A: 'a\r\nb' })).toThrow(/^the value of the header H has a character/);
});
