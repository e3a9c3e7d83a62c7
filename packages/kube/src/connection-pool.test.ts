import { readFileSync, writeFileSync } from 'node:fs';
import { expect, onTestFinished, test, vi } from 'vitest';
import { KubeClient, resources } from './index.ts';
import { clientFor, listen, temporaryFile } from './testing/mock-api.ts';

const { pods } = resources;
const web = { namespace: 'team', name: 'web' };

test('many calls share a bounded number of connections', async () => {
  const sockets = new Set();
  const server = await listen((request, response) => (sockets.add(request.socket), response.end('{}')));
  const client = clientFor(server, { maxConnections: 3 });
  await Promise.all(Array.from({ length: 30 }, () => client.get(pods, web)));
  await client.get(pods, web);
  expect(sockets.size).toBe(3);
});

test('a watch holds up no call, and a backlog holds up no urgent call', async () => {
  const seen = [];
  const server = await listen((request, response) => {
    seen.push(request.url);
    if (request.url.endsWith('/web')) response.end('{"kind":"Pod"}');
  });
  const client = clientFor(server, { maxConnections: 1 });
  const controller = new AbortController();
  const { signal } = controller;
  const stuck = Promise.allSettled([
    client.watch(pods, { resourceVersion: '1', timeoutSeconds: 30, onEvent() {}, signal }),
    client.get(pods, { ...web, name: 'stuck' }, { signal }),
  ]);
  await expect.poll(() => seen.length).toBe(2);
  expect(await client.get(pods, web, { urgent: true })).toEqual({ kind: 'Pod' });
  controller.abort();
  await stuck;
});

test('no backlog of urgent calls holds up the Lease', async () => {
  let stuckCalls = 0;
  const server = await listen((request, response) => {
    if (request.url.includes('/leases/')) response.end('{"kind":"Lease"}');
    else stuckCalls++;
  });
  const client = clientFor(server);
  const controller = new AbortController();
  const options = { urgent: true, signal: controller.signal };
  const stuck = Promise.allSettled(Array.from({ length: 20 }, () => client.get(pods, web, options)));
  await expect.poll(() => stuckCalls).toBeGreaterThan(0);
  expect(await client.get(resources.leases, web, options)).toEqual({ kind: 'Lease' });
  controller.abort();
  await stuck;
});

test('the guard is asked after the wait for a connection, and the calls behind go on', async () => {
  let leading = true;
  const methods = [];
  const server = await listen((request, response) => {
    methods.push(request.method);
    leading = false;
    response.end('{}');
  });
  const client = clientFor(server, { maxConnections: 1, guard: () => leading });
  const results = await Promise.allSettled([
    client.patch(pods, web, {}),
    client.patch(pods, web, {}),
    client.get(pods, web),
  ]);
  expect(results[1].reason).toMatchObject({ reason: 'Guarded' });
  expect(methods).toEqual(['PATCH', 'GET']);
});

test('a write that times out in the queue is known not to have been sent', async () => {
  const held = [];
  const client = clientFor(await listen((_request, response) => held.push(response)), { maxConnections: 1 });
  const first = client.get(pods, web);
  await expect.poll(() => held.length).toBe(1);
  const write = client.patch(pods, web, {}, { timeoutMs: 20 });
  await expect(write).rejects.toMatchObject({ reason: 'TimedOut', outcomeUnknown: false });
  held[0].end('{}');
  await first;
  const next = client.get(pods, web);
  await expect.poll(() => held.map(({ req }) => req.method)).toEqual(['GET', 'GET']);
  held[1].end('{}');
  await next;
});

test('a connection that breaks in the middle of a reply leaves the outcome of a write unknown', async () => {
  const server = await listen((_request, response) => response.write('{"a":', () => response.destroy()));
  const write = clientFor(server).patch(pods, web, {});
  await expect(write).rejects.toMatchObject({ reason: 'ConnectionFailed', outcomeUnknown: true });
});

test.each([
  ['token file', (tokenFile) => ({ 'auth-provider': { name: 'tokenFile', config: { tokenFile } } })],
  [
    'plugin',
    (file) => ({ exec: { command: 'sh', args: ['-c', `printf '{"status":{"token":"%s"}}' $(cat ${file})`] } }),
  ],
])('a 401 makes the client ask its %s again', async (_source, user) => {
  let valid = 'first';
  const file = temporaryFile(valid);
  const server = await listen((request, response) => {
    response.writeHead(request.headers.authorization === `Bearer ${valid}` ? 200 : 401).end('{}');
  });
  const client = clientFor(server, {}, user(file));
  await client.get(pods, web);
  writeFileSync(file, (valid = 'second'));
  expect(await client.patch(pods, web, {})).toEqual({});
  valid = 'revoked';
  await expect(client.get(pods, web)).rejects.toMatchObject({ code: 401 });
});

test('the connections are renewed when the client certificate changes, and only then', async () => {
  vi.useFakeTimers({ toFake: ['performance'] });
  onTestFinished(() => void vi.useRealTimers());
  const sockets = new Set();
  const certificate = temporaryFile('first');
  const server = await listen((request, response) => (sockets.add(request.socket), response.end('{}')));
  const client = clientFor(server, {}, { 'client-certificate': certificate });
  const callLater = () => (vi.advanceTimersByTime(11_000), client.get(pods, web));
  await callLater();
  await callLater();
  expect(sockets.size).toBe(1);
  writeFileSync(certificate, 'second');
  await callLater();
  await expect.poll(() => [...sockets].map(({ destroyed }) => destroyed)).toEqual([true, false]);
});

test('a server URL keeps its path, and the context gives the namespace', async () => {
  const server = await listen((request, response) => response.end(JSON.stringify(request.url)));
  const client = clientFor(`${server}/clusters/a/`);
  expect(await client.get(pods, web)).toBe('/clusters/a/api/v1/namespaces/team/pods/web');
  expect(client.namespace).toBe('team');
});

test('a bad kubeconfig, context or plugin is named in the error', async () => {
  const server = await listen((_request, response) => response.end('{}'));
  const kubeconfig = temporaryFile('token: hunter2\n  : [');
  expect(() => KubeClient.load({ kubeconfig })).toThrow(/^Cannot read the kubeconfig [^\n]*$/);
  expect(() => clientFor(server, { context: 'prod' })).toThrow('no cluster for context "prod"; its contexts are: test');
  const client = clientFor(server, {}, { exec: { command: 'sh', args: ['-c', 'exit 3'] } });
  await expect(client.get(pods, web)).rejects.toThrow(
    'the credentials are unusable: the plugin sh ended with exit code 3',
  );
});

test('a login may outlast the time-out of the calls that wait for it, and happens once', async () => {
  vi.useFakeTimers({ toFake: ['performance', 'setTimeout', 'clearTimeout'] });
  onTestFinished(() => void vi.useRealTimers());
  const [runs, answer] = [temporaryFile(''), temporaryFile('')];
  const script = `echo run >>${runs}; until [ -s ${answer} ]; do sleep 0.01; done; cat ${answer}`;
  const server = await listen((request, response) => response.end(JSON.stringify(request.headers.authorization)));
  const client = clientFor(server, {}, { exec: { command: 'sh', args: ['-c', script] } });

  const first = client.get(pods, web);
  vi.advanceTimersByTime(120_000);
  const second = client.get(pods, web);
  writeFileSync(answer, '{"status":{"token":"late"}}');

  expect(await Promise.all([first, second])).toEqual(['Bearer late', 'Bearer late']);
  expect(readFileSync(runs, 'utf8')).toBe('run\n');
});

test('a call that is under way times out, though another has begun a login', async () => {
  const [runs, answer] = [temporaryFile(''), temporaryFile('{"status":{"token":"old"}}')];
  const script = `echo run >>${runs}; until [ -s ${answer} ]; do sleep 0.01; done; cat ${answer}`;
  let isAsked = false;
  const server = await listen((request, response) => {
    if (request.url.endsWith('/stuck')) isAsked = true;
    else response.writeHead(request.headers.authorization === 'Bearer new' ? 200 : 401).end('{}');
  });
  const client = clientFor(server, {}, { exec: { command: 'sh', args: ['-c', script] } });
  const stuck = client.patch(pods, { ...web, name: 'stuck' }, {}, { timeoutMs: 1000 }).catch((error) => error);
  await expect.poll(() => isAsked, { timeout: 5000 }).toBe(true);

  writeFileSync(answer, '');
  const refused = client.get(pods, web);
  expect((await stuck).message).toContain('no reply');
  writeFileSync(answer, '{"status":{"token":"new"}}');
  await refused;
  expect(readFileSync(runs, 'utf8')).toBe('run\nrun\n');
});
