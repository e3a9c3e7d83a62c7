import { HttpResponse } from 'msw';
import { describe, expect, test } from 'vitest';
import { isRefusal, resources } from './index.ts';
import { failure, mockApi, object, page } from './testing/mock-api.ts';

const { pods, configMaps } = resources;
const web = { namespace: 'team', name: 'web' };
const ok = () => HttpResponse.json(object('web', 1));
const never = () => new Promise<Response>(() => {});
const caught = (promise) => promise.catch((error) => error);

describe('a read', () => {
  test('gives undefined for a missing object', async () => {
    const { client } = await mockApi(() => failure(404, 'NotFound'));
    expect(await client.get(pods, web)).toBeUndefined();
  });

  test.each([
    ['a 503', () => failure(503, 'ServiceUnavailable')],
    ['a reset connection', () => HttpResponse.error()],
    ['a reply that is cut short', () => new HttpResponse('{"metadata":{"na')],
  ])('is tried again after %s', async (_fault, fault) => {
    const { client, requests } = await mockApi((_request, index) => (index === 0 ? fault() : ok()));
    expect(await client.get(pods, web)).toEqual(object('web', 1));
    expect(requests).toHaveLength(2);
  });

  test('gives up after four attempts, and reports each', async () => {
    const reports = [];
    const { client } = await mockApi(() => new HttpResponse('bad gateway', { status: 502 }), {
      onRequest: (report) => reports.push(report),
    });
    await expect(client.get(pods, web)).rejects.toThrow('Cannot get pods team/web: HTTP 502 bad gateway');
    expect(reports).toMatchObject(Array.from({ length: 4 }, () => ({ verb: 'get', resource: 'pods', code: 502 })));
  });

  test('ends when its signal aborts', async () => {
    const controller = new AbortController();
    const { client } = await mockApi(() => (controller.abort(), never()));
    await expect(client.get(pods, web, { signal: controller.signal })).rejects.toMatchObject({ reason: 'Aborted' });
  });
});

describe('a write', () => {
  test('waits as long as a 429 asks, and goes again', async () => {
    const busy = () => new HttpResponse('Too many requests', { status: 429, headers: { 'retry-after': '1' } });
    const { client, requests } = await mockApi((_request, index) => (index === 0 ? busy() : ok()));
    await client.patch(pods, web, {});
    expect(requests[1].at - requests[0].at).toBeGreaterThanOrEqual(1000);
  });

  test('hands back a 429 whose wait is past its time-out', async () => {
    const { client } = await mockApi(() => new HttpResponse('', { status: 429, headers: { 'retry-after': '60' } }));
    await expect(client.patch(pods, web, {})).rejects.toMatchObject({ code: 429, retryAfterSeconds: 60 });
  });

  test.each([
    ['a conflict', () => failure(409, 'Conflict'), true],
    ['a denial', () => failure(403, 'Forbidden'), true],
    ['a 500', () => failure(500, 'InternalError'), false],
    ['a reset connection', () => HttpResponse.error(), false],
    ['a reply that is cut short', () => new HttpResponse('{"data":{"password":"hunter2'), false],
    ['silence', never, false],
  ])('is not repeated after %s, and says whether it was refused', async (_fault, fault, refused) => {
    const { client, requests } = await mockApi(fault);
    const error = await caught(client.patch(pods, web, {}, { timeoutMs: 700 }));
    expect(error.message).toMatch(/^Cannot patch pods team\/web: /);
    expect(error.message).not.toContain('hunter2');
    expect(isRefusal(error)).toBe(refused);
    expect(requests).toHaveLength(1);
  });

  test('is held back by a guard that lets reads pass', async () => {
    const { client, requests } = await mockApi(ok);
    const deposed = client.guarded(() => false);
    await expect(deposed.delete(pods, web)).rejects.toMatchObject({ reason: 'Guarded', outcomeUnknown: false });
    await deposed.get(pods, web);
    expect(requests.map(({ method }) => method)).toEqual(['GET']);
  });

  test('passes on the warnings of the server', async () => {
    const warning = String.raw`299 - "unknown field \"a, b\"", 299 - "second"`;
    const { client } = await mockApi(() => HttpResponse.json({}, { headers: { warning } }));
    const warnings = [];
    await client.create(configMaps, { metadata: web }, { onWarning: (text) => warnings.push(text) });
    expect(warnings).toEqual(['unknown field "a, b"', 'second']);
  });

  test.each([[{ namespace: 'team', name: '' }], [{ namespace: 'team', name: '..' }], [{ name: 'web' }]])(
    'to %j, which names no one object, is never sent',
    async (ref) => {
      const { client, requests } = await mockApi(ok);
      await expect(client.delete(pods, ref)).rejects.toThrow(TypeError);
      expect(requests).toEqual([]);
    },
  );
});

describe('a list', () => {
  test('follows its pages, through an empty one, and trims each', async () => {
    const pages = [page([object('a', 1), object('b', 2)], '9', 'x'), page([], '9', 'y'), page([object('c', 3)], '9')];
    const { client, requests } = await mockApi((_request, index) => pages[index]);
    const trim = ({ kind, metadata }) => (metadata.name === 'b' ? undefined : `${kind} ${metadata.name}`);
    const list = await client.list(pods, { labelSelector: { matchLabels: { app: 'web' } }, pageSize: 2, trim });
    expect(list).toEqual({ items: ['Pod a', 'Pod c'], resourceVersion: '9' });
    expect(requests[2].query).toEqual({ labelSelector: 'app=web', limit: '2', continue: 'y' });
  });

  test('starts over when its continue token has expired', async () => {
    const replies = [page([object('a', 1)], '5', 'x'), failure(410, 'Expired'), page([object('b', 6)], '7')];
    const { client, requests } = await mockApi((_request, index) => replies[index]);
    expect(await client.list(pods)).toMatchObject({ items: [object('b', 6)], resourceVersion: '7' });
    expect(requests[2].query.continue).toBeUndefined();
  });

  test('asks again for a page that is cut short, and keeps nothing of the first try', async () => {
    const items = [object('a', 1), object('b', 2)];
    const cut = JSON.stringify({ metadata: { resourceVersion: '2' }, items }).slice(0, -20);
    const { client } = await mockApi((_request, index) => (index === 0 ? new HttpResponse(cut) : page(items, '2')));
    expect(await client.list(pods)).toMatchObject({ items });
  });

  test('does not start over without end', async () => {
    const { client, requests } = await mockApi(({ query }) => (query.continue ? failure(410, '') : page([], '5', 'x')));
    await expect(client.list(pods)).rejects.toMatchObject({ code: 410 });
    expect(requests).toHaveLength(6);
  });

  test('does not take other JSON for an empty list', async () => {
    const { client } = await mockApi(() => HttpResponse.json({}));
    await expect(client.list(pods)).rejects.toThrow('the reply is not a list');
  });
});

test('an eviction that a budget forbids is answered at once, in spite of Retry-After', async () => {
  const details = { retryAfterSeconds: 10, causes: [{ reason: 'DisruptionBudget', message: 'needs 2 healthy pods' }] };
  const { client, requests } = await mockApi(() => failure(429, 'TooManyRequests', { details }));
  expect(await client.evict(web)).toEqual({ outcome: 'blocked', message: 'needs 2 healthy pods' });
  expect(requests).toHaveLength(1);
});

test('logs come as text, within the limits given', async () => {
  const { client, requests } = await mockApi(() => new HttpResponse('line\n'));
  expect(await client.logs(web, { container: 'agent', tailLines: 1, limitBytes: 99 })).toBe('line\n');
  expect(requests[0]).toMatchObject({
    path: '/api/v1/namespaces/team/pods/web/log',
    query: { container: 'agent', tailLines: '1', limitBytes: '99' },
  });
});
