import { podKeys } from '@configmapset/api';
import { failure, mockApi } from '@configmapset/kube/testing';
import { expect, test, vi } from 'vitest';
import { PodWriter } from './pod-writer.ts';

const set = { metadata: { namespace: 'shop', name: 'web' } };
const target = { id: 'next', revision: '0123456789abcdef', effect: { type: 'HotUpdate' } };
const podOf = (name, resourceVersion = '1') => ({ metadata: { namespace: 'shop', name, uid: name, resourceVersion } });
const member = (name, fields = {}) => ({ name, uid: name, pod: podOf(name), keys: podKeys('web'), ...fields });
const write = (name, change = {}) => ({ member: member(name), change: { target, record: { target }, ...change } });
const byBudget = () =>
  failure(429, 'TooManyRequests', { details: { causes: [{ reason: 'DisruptionBudget', message: 'needs 3 pods' }] } });

async function writerOn(answer) {
  const { client, requests } = await mockApi(answer);
  const record = vi.fn();
  const context = { client, caches: { pods: { record } }, key: { value: Buffer.alloc(32) } };
  const writer = new PodWriter(context, { now: vi.fn(), after: vi.fn() });
  const apply = (plan) => writer.apply(set, { writes: [], evictions: [], ...plan });
  const calls = () => requests.map(({ method, path }) => `${method} ${path.split('/pods/')[1]}`);
  return { writer, apply, record, requests, calls };
}

test('a write names the version that was planned on, and its reply goes into the cache', async () => {
  const { apply, record, requests } = await writerOn(() => Response.json(podOf('a', '2')));
  await apply({ writes: [write('a')] });

  expect(requests[0].body.metadata.resourceVersion).toBe('1');
  expect(record.mock.calls).toEqual([[podOf('a', '2')]]);
});

test('after a conflict the pod is read again, and the write is not repeated', async () => {
  const { apply, record, calls } = await writerOn(({ method }) =>
    method === 'PATCH' ? failure(409, 'Conflict') : Response.json(podOf('a', '5')),
  );
  await apply({ writes: [write('a')] });

  expect(calls()).toEqual(['PATCH a', 'GET a']);
  expect(record.mock.calls).toEqual([[podOf('a', '5')]]);
});

test('a server error ends the pass, with no write repeated and the waiting ones not sent', async () => {
  const { apply, requests } = await writerOn(() => failure(503, 'ServiceUnavailable'));
  const writes = Array.from({ length: 200 }, (_, index) => write(`pod-${index}`));

  await expect(apply({ writes })).rejects.toMatchObject({ code: 503 });
  expect(requests.length).toBeLessThanOrEqual(16);
});

test.for([
  [403, 'admission webhook "images" denied the request'],
  [500, 'failed calling webhook "images"'],
])('a refusal with %i is reported and not hammered, and the other pods go on', async ([code, message]) => {
  const { writer, apply, calls } = await writerOn(({ path }) =>
    path.endsWith('/a') ? failure(code, 'Refused', { message }) : Response.json(podOf('b', '2')),
  );
  vi.spyOn(performance, 'now').mockReturnValue(0);
  await apply({ writes: [write('a'), write('b')] });
  await apply({ writes: [write('a')] });
  vi.restoreAllMocks();

  expect(calls().toSorted()).toEqual(['PATCH a', 'PATCH b']);
  expect(writer.problem).toEqual({ reason: 'PodWriteRefused', message: expect.stringContaining(message) });
  await apply({});
  expect(writer.problem).toBeUndefined();
});

test('a pod is not drained while a dry-run eviction says no', async () => {
  const { writer, apply, requests, calls } = await writerOn(byBudget);
  await apply({ writes: [write('a', { disrupts: true })] });

  expect(calls()).toEqual(['POST a/eviction']);
  expect(requests[0].body.deleteOptions.dryRun).toEqual(['All']);
  expect(writer.budgetRefusals).toEqual(new Map([['a', 'needs 3 pods']]));
});

test('a budget keeps a healthy pod from eviction, but not a pod that is down from its fix', async () => {
  const { apply, requests, calls } = await writerOn(({ method }) =>
    method === 'POST' ? byBudget() : Response.json(podOf('down', '2')),
  );
  const healthy = member('healthy', { ready: true, move: { wasHealthy: true } });
  await apply({ evictions: [healthy, member('down', { ready: false, move: { wasHealthy: false } })] });

  expect(calls().filter((call) => call.startsWith('DELETE'))).toEqual(['DELETE down']);
  expect(requests.find(({ path }) => path.endsWith('down/eviction')).body.deleteOptions.preconditions).toEqual({
    uid: 'down',
    resourceVersion: '1',
  });
});
