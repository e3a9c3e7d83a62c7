import { expect, test, vi } from 'vitest';
import { CacheFreshness } from './cache-freshness.ts';

const metadata = { namespace: 'shop', name: 'web', resourceVersion: '1' };
const set = { metadata, spec: { selector: { matchLabels: { app: 'web' } } }, status: { updateRevision: 'a' } };

function freshnessWith(liveSet) {
  const [get, refresh, record, now] = [vi.fn(async () => liveSet), vi.fn(async () => {}), vi.fn(), vi.fn()];
  const cache = new CacheFreshness({
    client: { get },
    caches: { sets: { record } },
    livePods: { refresh },
    requeue: { now, lagMs: () => 700 },
  });
  /** Resolves when the set is requeued. */
  const list = (listed = set) =>
    new Promise((resolve) => {
      now.mockImplementationOnce(resolve);
      cache.startList(listed);
    });
  return { cache, list, get, refresh, record };
}

test('a new leader must list, and each list counts as live only once', async () => {
  const { cache, list } = freshnessWith(set);
  expect(cache.take()).toBe('Unknown');

  for (let lists = 0; lists < 2; lists++) {
    const listed = list();
    expect(cache.take()).toBe('Listing');
    await listed;
    expect([cache.take(), cache.take(), cache.take()]).toEqual(['Live', 'Cached', 'Cached']);
  }
});

test('after a write that the cache may lack, only a list that succeeds makes it usable again', async () => {
  const { cache, list, refresh } = freshnessWith(set);
  await list();
  cache.take();

  cache.invalidate();
  expect(cache.take()).toBe('Unknown');
  refresh.mockRejectedValueOnce(new Error('etcd is away'));
  await list();
  expect(() => cache.take()).toThrow('etcd is away');
  expect(cache.take()).toBe('Unknown');
  await list();
  expect(cache.take()).toBe('Live');
});

test('the whole set is read only where its version differs from the cached one', async () => {
  const same = freshnessWith(set);
  await same.list();
  expect(same.get).toHaveBeenCalledExactlyOnceWith(expect.anything(), metadata, { metadataOnly: true });
  expect(same.record).not.toHaveBeenCalled();

  const newer = { ...set, metadata: { ...metadata, resourceVersion: '2' } };
  const changed = freshnessWith(newer);
  await changed.list();
  expect(changed.get).toHaveBeenLastCalledWith(expect.anything(), metadata);
  expect(changed.record).toHaveBeenCalledExactlyOnceWith(newer);
});

test('a set that has been deleted is never live', async () => {
  const { cache, list } = freshnessWith(undefined);
  await list();

  expect(() => cache.take()).toThrow(expect.objectContaining({ code: 404 }));
  expect(cache.take()).toBe('Unknown');
});

test('a list waits to be shared as long as sets wait for a worker, unless the set has no revision yet', async () => {
  const { list, refresh } = freshnessWith(set);
  await list();
  await list({ ...set, status: {} });

  expect(refresh.mock.calls.map(([, , patienceMs]) => patienceMs())).toEqual([700, 0]);
});
