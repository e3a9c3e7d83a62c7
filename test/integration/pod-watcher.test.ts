import { once } from 'node:events';
import { expect, onTestFinished, test } from 'vitest';
import { watchPods } from '../support/pod-watcher.ts';

test("a peak leaves a condition's optional parameters at their defaults", async () => {
  const client = {
    list: async () => ({ resourceVersion: '1', items: ['a', 'b'].map((uid) => ({ metadata: { uid } })) }),
    watch: (_, { signal }) => once(signal, 'abort'),
  };
  const watcher = await watchPods(client, 'default');
  onTestFinished(() => watcher.stop());

  expect(watcher.peak((pod, uid = 'a') => pod.metadata.uid === uid)).toBe(1);
});
