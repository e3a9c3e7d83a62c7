import { selectorToString } from '@configmapset/kube';
import { expect, test, vi } from 'vitest';
import { LiveReads } from './live-reads.ts';

const app = (name) => ({ matchLabels: { app: name } });

function slowLists() {
  const lists = [];
  const refresh = (namespace, selector) => {
    lists.push({ namespace, selector: selectorToString(selector), ...Promise.withResolvers() });
    return lists.at(-1).promise;
  };
  return {
    reads: new LiveReads({ refresh }),
    lists,
    begun: (count) => vi.waitFor(() => expect(lists).toHaveLength(count)),
  };
}

test('those who ask during a list do not take it for theirs, and share the next', async () => {
  const { reads, lists, begun } = slowLists();
  const first = reads.refresh('shop', app('first'));
  await begun(1);
  const done = vi.fn();
  const later = Array.from({ length: 4 }, (_, index) => reads.refresh('shop', app(`${index}`)).then(done));

  lists[0].resolve();
  await first;
  await begun(2);
  expect(done).not.toHaveBeenCalled();
  lists[1].resolve();
  await Promise.all(later);
  expect(lists.map(({ selector }) => selector)).toEqual(['app=first', 'app in (0,1,2,3)']);
});

test('a few selectors with nothing in common get a list each, and spare the rest of the namespace', async () => {
  const refresh = vi.fn();
  const reads = new LiveReads({ refresh });
  const tier = { matchLabels: { tier: 'front' } };
  await Promise.all([app('web'), tier, app('web')].map((selector) => reads.refresh('shop', selector)));

  expect(refresh.mock.calls.map(([, selector]) => selector)).toEqual([app('web'), tier]);
});

test('selectors that would not fit a URL together give a list of the namespace', async () => {
  const { reads, lists, begun } = slowLists();
  for (let index = 0; index < 1000; index++) void reads.refresh('shop', app(`app-${index}`));

  await begun(1);
  expect(lists[0].selector).toBe('');
});

test.each([
  ['its patience runs out', 'app in (a,b)', (_reads, patienceMs) => patienceMs.mockReturnValue(0)],
  ['a caller with none comes', 'app in (a,b,c)', (reads) => void reads.refresh('shop', app('c'))],
])('a list waits for more callers until %s', async (_when, selector, hurry) => {
  const { reads, lists, begun } = slowLists();
  const patienceMs = vi.fn(() => Infinity);
  void reads.refresh('shop', app('a'), patienceMs);
  await vi.waitFor(() => expect(patienceMs.mock.calls.length).toBeGreaterThan(1));
  void reads.refresh('shop', app('b'), () => Infinity);
  hurry(reads, patienceMs);

  await begun(1);
  expect(lists[0].selector).toBe(selector);
});

test('a slow namespace holds up no other, and a failed list does not fail the next', async () => {
  const { reads, lists, begun } = slowLists();
  const [failing, elsewhere] = [reads.refresh('shop'), reads.refresh('search')];
  await begun(2);
  const next = reads.refresh('shop');
  lists[1].resolve();
  await elsewhere;

  lists[0].reject(new Error('down'));
  await expect(failing).rejects.toThrow('down');
  await begun(3);
  lists[2].resolve();
  await expect(next).resolves.toBeUndefined();
});
