import { text } from 'node:stream/consumers';
import { listen } from '@configmapset/kube/testing';
import { expect, test } from 'vitest';
import { call } from './http.ts';

const bounds = { timeoutMs: 20_000, maxBytes: 100 };

test('a call sends its method and body, and gives the status and the body of the reply', async () => {
  const url = await listen((request, response) => {
    void text(request).then((sent) => {
      response.writeHead(201).end(`${request.method} ${request.headers['content-type']} ${sent}`);
    });
  });

  const reply = await call(url, { ...bounds, method: 'PUT', contentType: 'text/plain', body: 'größe' });

  expect(reply).toMatchObject({ status: 201, body: 'PUT text/plain größe' });
});

test('a redirect is an answer, and is not followed', async () => {
  const paths = [];
  const url = await listen((request, response) => {
    paths.push(request.url);
    response.writeHead(302, { location: '/elsewhere' }).end();
  });

  expect((await call(`${url}/here`, bounds)).status).toBe(302);
  expect(paths).toEqual(['/here']);
});

test('a body may reach its limit, and not pass it', async () => {
  const url = await listen((request, response) => response.end('x'.repeat(Number(request.url.slice(1)))));

  expect((await call(`${url}/100`, bounds)).body).toHaveLength(100);
  await expect(call(`${url}/101`, bounds)).rejects.toThrow('the answer is longer than 100 bytes');
});

test('a caller that wants no body does not wait for one, and hangs up', async () => {
  const closed = Promise.withResolvers();
  const url = await listen((_request, response) => {
    response.on('close', closed.resolve);
    response.write('without end');
  });

  expect(await call(url, { ...bounds, maxBytes: 0 })).toMatchObject({ status: 200, body: '' });
  await closed.promise;
});

test.for([
  ['says nothing', () => {}],
  ['stops in the middle of its body', (_request, response) => response.write('half')],
])('the time-out ends a call to a server that %s', async ([, listener]) => {
  await expect(call(await listen(listener), { ...bounds, timeoutMs: 50 })).rejects.toThrow('no answer within 0.05 s');
});

test('the time allowed for connecting does not limit the answer', async () => {
  const url = await listen((_request, response) => void setTimeout(() => response.end('late'), 150));

  expect((await call(url, { ...bounds, connectTimeoutMs: 50 })).body).toBe('late');
});

test.for([
  ['hangs up', ''],
  ['speaks no HTTP', 'secret\r\n\r\n'],
  ['cuts its body short', 'HTTP/1.1 200 OK\r\ncontent-length: 50\r\n\r\nsecret'],
])('the error for a server that %s quotes neither the URL nor the reply', async ([, bytes]) => {
  const url = await listen(({ socket }) => socket.end(bytes));

  await expect(call(`${url}/?token=secret`, bounds)).rejects.toThrow(/^the connection failed \([A-Z_]+\)$/);
});

test('an abort ends a call that is under way', async () => {
  const asking = new AbortController();
  const url = await listen(() => asking.abort());

  await expect(call(url, { ...bounds, signal: asking.signal })).rejects.toThrow('ABORT_ERR');
});
