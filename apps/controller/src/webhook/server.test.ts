import { once } from 'node:events';
import { request } from 'node:https';
import { connect as connectPlainly } from 'node:net';
import { text } from 'node:stream/consumers';
import { connect } from 'node:tls';
import { pino } from 'pino';
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { issue } from '../certificates/issue.ts';
import { createMetrics } from '../metrics.ts';
import { forbid } from './review.ts';
import { WebhookServer } from './server.ts';

const host = '127.0.0.1';
const MIB = 1024 * 1024;
const patch = [{ op: 'add', path: '/a', value: 'ü' }];
const review = (fields) => JSON.stringify({ request: { uid: 'id', namespace: 'team', object: {}, ...fields } });
const head = (headers) => `POST /admit HTTP/1.1\r\nhost: ${host}\r\n${headers}\r\n\r\n`;
const waiting = Promise.withResolvers();
const server = new WebhookServer(
  new Map(
    Object.entries({
      admit: async () => ({ patch, warnings: ['careful'] }),
      refuse: async () => ({ ...forbid('no'), patch }),
      stumble: async ({ object }) => object.spec.containers,
      wait: async (_, signal) => {
        waiting.resolve(signal);
        await once(signal, 'abort');
        return {};
      },
    }),
  ),
  { metrics: createMetrics(), log: pino({ enabled: false }) },
);
let target;

beforeAll(async () => {
  const identity = await issue([host], Date.now(), 3_600_000);
  server.useKeyPair(identity);
  target = { host, port: await server.listen(0, host), ca: identity.ca };
});
afterEach(async () => {
  const { status } = await post('/admit', review());
  if (status !== 200) throw new Error(`Afterwards the server answers a good request with ${status}.`);
});
afterAll(() => server.close());

async function post(path, body, options) {
  const [response] = await once(
    request({ ...target, path, method: 'POST', agent: false, ...options }).end(body),
    'response',
  );
  return { status: response.statusCode, body: await text(response) };
}
const responseTo = async (path, fields) => JSON.parse((await post(path, review(fields))).body).response;

/** Sends these bytes and no more. Gives all that the server has said by the time that it hangs up. */
function sendRaw(bytes, open = connect) {
  const socket = open(target);
  socket.write(bytes);
  return text(socket);
}

test("a response goes back under the request's UID, and a refusal carries no patch", async () => {
  const admitted = await responseTo('/admit?timeout=10s');
  expect(admitted).toMatchObject({ uid: 'id', allowed: true, patchType: 'JSONPatch', warnings: ['careful'] });
  expect(JSON.parse(Buffer.from(admitted.patch, 'base64'))).toEqual(patch);
  expect(await responseTo('/refuse')).toEqual({
    uid: 'id',
    allowed: false,
    status: { code: 403, reason: 'Forbidden', message: 'no' },
  });
});

test('a handler that throws refuses the request', async () => {
  expect(await responseTo('/stumble')).toMatchObject({ allowed: false, status: { code: 500 } });
});

test('a body that is no AdmissionReview gets 400, a wrong path 404 and a wrong method 405', async () => {
  const bodies = ['', '{', 'null', '{"request":{}}', review({ uid: 1 }), review({ object: [] }), '['.repeat(100_000)];
  for (const body of [...bodies, Buffer.from([0xff, 0xfe, 0])])
    expect(await post('/admit', body)).toEqual({
      status: 400,
      body: expect.stringContaining('not an AdmissionReview'),
    });
  expect((await post('/constructor', review())).status).toBe(404);
  expect((await post('/admit', '', { method: 'GET' })).status).toBe(405);
  expect(await sendRaw('no HTTP at all\r\n\r\n')).toMatch(/^HTTP\/1.1 400/);
});

test('the largest update is served, and a larger body gets 413 before it has ended', async () => {
  const largest = { data: 'x'.repeat(3 * MIB) };
  expect((await responseTo('/admit', { object: largest, oldObject: largest })).allowed).toBe(true);

  expect(await sendRaw(head(`content-length: ${8 * MIB}`))).toMatch(/^HTTP\/1.1 413/);
  const chunk = `${(8 * MIB).toString(16)}\r\n${'x'.repeat(7 * MIB + 1)}`;
  expect(await sendRaw(head('transfer-encoding: chunked') + chunk)).toMatch(/^HTTP\/1.1 413/);
});

test('a client that stalls is cut off, and others are served meanwhile', { timeout: 30_000 }, async () => {
  const stalled = Promise.all([
    sendRaw('', connectPlainly),
    sendRaw('POST /admit HTTP/1.1\r\n'),
    sendRaw(`${head('content-length: 100')}{`),
  ]);

  expect(await Promise.race([responseTo('/admit'), stalled])).toMatchObject({ allowed: true });
  const timedOut = expect.stringMatching(/^HTTP\/1.1 408/);
  expect(await stalled).toEqual(['', timedOut, timedOut]);
});

test('a handler is told when the API server hangs up', async () => {
  const caller = new AbortController();
  const call = post('/wait', review(), { signal: caller.signal });
  const signal = await waiting.promise;
  expect(signal.aborted).toBe(false);

  caller.abort();

  await Promise.all([expect(call).rejects.toThrow('aborted'), once(signal, 'abort')]);
});
