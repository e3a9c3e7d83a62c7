import { failure, mockApi } from '@configmapset/kube/testing';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { createMetrics } from '../metrics.ts';
import { systemClock } from './ports.ts';
import { StatusWriter } from './status-writer.ts';

const first = { metadata: { namespace: 'shop', name: 'web', resourceVersion: '1' }, spec: {}, status: { replicas: 1 } };
const started = { type: 'Normal', reason: 'RolloutStarted', message: 'Rolling out' };
const stored = (_request, index) => Response.json({ metadata: { ...first.metadata, resourceVersion: `${index + 2}` } });
const counts = (replicas) => ({ status: { replicas }, statusFirst: false, events: [] });
const significant = (status, events = []) => ({ status, statusFirst: true, events });

beforeEach(() => void vi.spyOn(performance, 'now').mockReturnValue(0));
afterEach(() => vi.restoreAllMocks());

async function writerOn(answer, lagMs = () => 0) {
  const { client, requests } = await mockApi(answer);
  const [record, event, after] = [vi.fn(), vi.fn(), vi.fn()];
  const ports = {
    clock: systemClock,
    requeue: { after, lagMs },
    client,
    caches: { sets: { record } },
    events: { record: event },
    metrics: createMetrics(),
    log: { info() {} },
  };
  return { writer: new StatusWriter(ports), requests, record, event, after };
}

test('an unchanged status is not written', async () => {
  const { writer, requests } = await writerOn(stored);

  expect(await writer.write(first, significant({ replicas: 1 }))).toBe(first);
  expect(requests).toEqual([]);
});

test('counts are merged for a while after a write, and a significant change never is', async () => {
  const { writer, requests, after } = await writerOn(stored);
  const second = await writer.write(first, counts(2));
  await writer.write(second, counts(3));
  await writer.write(second, significant({ replicas: 4, rollout: { attempt: 'a' } }));

  expect(requests.map(({ body: [version, status] }) => [version.value, status.value.replicas])).toEqual([
    ['1', 2],
    ['2', 4],
  ]);
  expect(after).toHaveBeenCalledOnce();
});

test.each([
  [0, 250],
  [500, 5000],
  [60_000, 30_000],
])('while sets wait %i ms for a worker, counts are written %i ms apart', async (lagMs, apartMs) => {
  const { writer, requests } = await writerOn(stored, () => lagMs);
  const second = await writer.write(first, counts(2));
  performance.now.mockReturnValue(apartMs - 1);
  await writer.write(second, counts(3));
  expect(requests).toHaveLength(1);

  performance.now.mockReturnValue(apartMs);
  await writer.write(second, counts(3));
  expect(requests).toHaveLength(2);
});

test('counts that a backlog has held up are written soon after it has gone', async () => {
  const lagMs = vi.fn(() => 3000);
  const { writer, requests, after } = await writerOn(stored, lagMs);
  const second = await writer.write(first, counts(2));
  await writer.write(second, counts(3));
  expect(after).toHaveBeenCalledExactlyOnceWith(3000);

  lagMs.mockReturnValue(0);
  performance.now.mockReturnValue(3000);
  await writer.write(second, counts(3));
  expect(requests).toHaveLength(2);
});

test('a status that lost a race is not cached, and its Events are not recorded', async () => {
  const { writer, record, event } = await writerOn(() => failure(409, 'Conflict'));

  await expect(writer.write(first, significant({ updateRevision: 'next' }, [started]))).rejects.toMatchObject({
    code: 409,
  });
  expect(record).not.toHaveBeenCalled();
  expect(event).not.toHaveBeenCalled();
});
