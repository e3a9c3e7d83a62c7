import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { ApiError, pause, WorkQueue } from './index.ts';

beforeEach(() => {
  vi.useFakeTimers();
  vi.spyOn(Math, 'random').mockReturnValue(0);
});
afterEach(() => {
  vi.useRealTimers();
  vi.restoreAllMocks();
});

/** Each run is noted as `key@time`, to the nearest 10 ms. */
function queueOf(work, options = {}) {
  const runs = [];
  const origin = performance.now();
  const note = (key) => runs.push(`${key}@${Math.round((performance.now() - origin) / 10) * 10}`);
  return { runs, queue: new WorkQueue({ work: async (key, signal) => (note(key), work(key, signal)), ...options }) };
}

test('a burst for one key is one run, and news during a run is one more after it', async () => {
  const { queue, runs } = queueOf(() => pause(100));
  for (const key of 'aaa') queue.add(key);
  await vi.advanceTimersByTimeAsync(50);
  for (const key of 'aab') queue.add(key);
  await vi.runAllTimersAsync();
  expect(runs).toEqual(['a@0', 'b@50', 'a@100']);
});

test('the lag is the wait of the next key in line, and not that of a key that waits for itself', async () => {
  const { queue } = queueOf(() => pause(1000), { concurrency: 1 });
  queue.add('a');
  await vi.advanceTimersByTimeAsync(100);
  queue.add('a');
  await vi.advanceTimersByTimeAsync(100);
  expect(queue.lagMs).toBe(0);

  queue.add('b');
  await vi.advanceTimersByTimeAsync(300);
  expect(queue.lagMs).toBe(300);
  await vi.runAllTimersAsync();
  expect(queue.lagMs).toBe(0);
});

test('no more keys run than the concurrency allows, and the hooks tell of the wait', async () => {
  const [onDepth, onDone] = [vi.fn(), vi.fn()];
  const { queue, runs } = queueOf(() => pause(100), { concurrency: 2, onDepth, onDone });
  for (const key of 'abc') queue.add(key);
  await vi.runAllTimersAsync();
  expect(runs).toEqual(['a@0', 'b@0', 'c@100']);
  expect(onDepth.mock.calls.flat()).toEqual([1, 2, 3, 2, 1, 0]);
  expect(onDone).toHaveBeenLastCalledWith({
    key: 'c',
    failed: false,
    waitedSeconds: expect.closeTo(0.1),
    seconds: 0.1,
  });
});

test('a failing key backs off up to the limit, and a success resets it', async () => {
  const failures = [true, true, true, false, true, false];
  const work = () => (failures.shift() ? Promise.reject(new Error('no')) : undefined);
  const { queue, runs } = queueOf(work, { backoff: { firstMs: 100, maxMs: 300 } });
  queue.add('a');
  await vi.advanceTimersByTimeAsync(1000);
  queue.add('a');
  await vi.runAllTimersAsync();
  expect(runs).toEqual(['a@0', 'a@100', 'a@300', 'a@600', 'a@1000', 'a@1100']);
});

test("the back-off comes on top of the server's Retry-After", async () => {
  const busy = new ApiError('patch', { code: 429, details: { retryAfterSeconds: 5 } });
  const onError = vi.fn();
  const { queue, runs } = queueOf(vi.fn().mockRejectedValueOnce(busy), { onError });
  queue.add('a');
  await vi.runAllTimersAsync();
  expect(runs).toEqual(['a@0', 'a@5100']);
  expect(onError).toHaveBeenCalledExactlyOnceWith(busy, 'a', 1);
});

test('the earliest of several delays wins, and an endless one does not fire at once', async () => {
  const { queue, runs } = queueOf(() => {});
  for (const delay of [500, 200, 900]) queue.addAfter('a', delay);
  queue.addAfter('b', Infinity);
  await vi.advanceTimersByTimeAsync(2000);
  expect(runs).toEqual(['a@200']);
});

test('stopping aborts and awaits what runs, and drops the rest', async () => {
  let returned = false;
  const work = async (_key, signal) => {
    await pause(60_000, signal);
    returned = true;
    signal.throwIfAborted();
  };
  const onError = vi.fn();
  const { queue, runs } = queueOf(work, { concurrency: 1, onError });
  for (const key of 'ab') queue.add(key);
  queue.addAfter('c', 100);
  await vi.advanceTimersByTimeAsync(10);
  await queue.stop();
  expect(returned).toBe(true);
  queue.add('d');
  await vi.runAllTimersAsync();
  expect(runs).toEqual(['a@0']);
  expect(onError).not.toHaveBeenCalled();
});
