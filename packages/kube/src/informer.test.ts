import { HttpResponse } from 'msw';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Informer, resources } from './index.ts';
import { failure, mockApi, object, page } from './testing/mock-api.ts';

/** Answers lists in turn from `lists`, and watches from `faults` or else with a stream that the test writes. */
async function start({ lists, faults = [], ...options }) {
  const streams = [];
  const { client, requests } = await mockApi(({ query }) => {
    if (!query.watch) return lists.shift();
    const open = (stream) => (stream.enqueue(Buffer.from('\n')), void streams.push(stream));
    return faults.shift() ?? new HttpResponse(new ReadableStream({ start: open }));
  });
  const log = { debug: vi.fn(), warn: vi.fn(), error: vi.fn() };
  const informer = new Informer(client, resources.pods, { backoff: { firstMs: 1, maxMs: 5 }, log, ...options });
  const changes = [];
  informer.onChange((...pair) => changes.push(pair.map(label).join(' > ')));
  onTestFinished(() => informer.stop());
  await informer.start().synced;
  async function watch(index) {
    await vi.waitUntil(() => streams[index], { timeout: 4000, interval: 5 });
    const write = (bytes) => streams[index].enqueue(Buffer.from(bytes));
    return { write, send: (type, object) => write(line(type, object)), end: () => streams[index].close() };
  }
  const watchedFrom = () => requests.filter(({ query }) => query.watch).map(({ query }) => query.resourceVersion);
  return { informer, changes, watch, watchedFrom, requests, log };
}

const line = (type, object) => `${JSON.stringify({ type, object })}\n`;
const label = (pod) => (pod ? `${pod.metadata.name}@${pod.metadata.resourceVersion}` : 'none');

test('handlers hear of the first list and of each event', async () => {
  const { informer, changes, watch } = await start({ lists: [page([object('a', 1)], '2')] });
  const { send } = await watch(0);
  send('ADDED', object('b', 3));
  send('MODIFIED', object('b', 4));
  send('DELETED', object('a', 5));
  await expect.poll(() => changes).toEqual(['none > a@1', 'none > b@3', 'b@3 > b@4', 'a@1 > none']);
  expect([informer.list('team').map(label), informer.list('other'), informer.size]).toEqual([['b@4'], [], 1]);
});

test('an event split inside a character arrives whole', async () => {
  const { informer, watch } = await start({ lists: [page([], '1')] });
  const { write } = await watch(0);
  for (const byte of Buffer.from(line('ADDED', object('a', 2, { city: '北京' })))) write([byte]);
  await expect.poll(() => informer.get('team', 'a')?.metadata.labels).toEqual({ city: '北京' });
});

test('a watch resumes from the last bookmark, and not from an event that was cut short', async () => {
  const { watch, watchedFrom, changes } = await start({ lists: [page([], '1')] });
  const { send, write, end } = await watch(0);
  send('BOOKMARK', { metadata: { resourceVersion: '7' } });
  write(line('ADDED', object('a', 8)).slice(0, -9));
  end();
  await expect.poll(watchedFrom).toEqual(['1', '7']);
  expect(changes).toEqual([]);
});

test('it outlasts failed lists and watches without listing again', async () => {
  const { watch, watchedFrom, log } = await start({
    lists: [failure(403, 'Forbidden'), failure(404, 'NotFound'), page([], '1')],
    faults: [failure(500, 'InternalError'), HttpResponse.error(), new HttpResponse('<html>\n')],
  });
  await watch(0);
  expect(watchedFrom()).toEqual(['1', '1', '1', '1']);
  expect(log.warn).toHaveBeenCalledTimes(5);
});

test.each([
  ['an event', () => new HttpResponse(line('ERROR', { kind: 'Status', code: 410, reason: 'Expired' }))],
  ['a status', () => failure(410, 'Gone')],
])('after a 410 as %s it lists again, and reports only what differs', async (_form, fault) => {
  const { changes, watch, watchedFrom } = await start({
    lists: [
      page([object('same', 1), object('edited', 2), object('gone', 3)], '3'),
      page([object('same', 1), object('edited', 8)], '9'),
    ],
    faults: [fault()],
  });
  await watch(0);
  expect(changes.slice(3)).toEqual(['edited@2 > edited@8', 'gone@3 > none']);
  expect(watchedFrom()).toEqual(['3', '9']);
});

test('a server that hangs up at once is asked ever more slowly', async () => {
  const { watch, requests } = await start({
    lists: [page([], '1')],
    faults: Array.from({ length: 4 }, () => new HttpResponse('')),
    backoff: { firstMs: 40, maxMs: 1000 },
  });
  await watch(0);
  expect(requests[5].at - requests[4].at).toBeGreaterThan(150);
});

test('a connection that goes silent is replaced, and counts as silence until there is news', async () => {
  const { informer, watch } = await start({ lists: [page([], '1')], watchSeconds: 1 });
  const { send } = await watch(1);
  const silence = informer.silenceMs;
  expect(silence).toBeGreaterThan(1000);
  send('BOOKMARK', { metadata: { resourceVersion: '2' } });
  await expect.poll(() => informer.silenceMs).toBeLessThan(silence);
});

test('an object that the trim stops keeping is removed', async () => {
  const trim = (pod) => (pod.metadata.labels?.keep ? pod : undefined);
  const { changes, watch } = await start({ lists: [page([object('a', 1, { keep: 'y' }), object('b', 2)], '2')], trim });
  (await watch(0)).send('MODIFIED', object('a', 3));
  await expect.poll(() => changes).toEqual(['none > a@1', 'a@1 > none']);
});

test('a trim or a handler that throws costs only its own object', async () => {
  const trim = (pod) => (pod.metadata.labels.app.length, pod);
  const { informer, watch, log } = await start({ lists: [page([object('odd', 1)], '1')], trim });
  informer.onChange(() => JSON.parse(''));
  const { send } = await watch(0);
  send('ADDED', object('a', 2, { app: 'web' }));
  send('ADDED', object('b', 3, { app: 'web' }));
  await expect.poll(() => informer.list().map(label)).toEqual(['a@2', 'b@3']);
  expect(log.error).toHaveBeenCalledTimes(3);
});

test('a recorded write shows at once, and late events do not undo it', async () => {
  const { informer, changes, watch } = await start({ lists: [page([], '8')] });
  const written = object('a', 10);
  informer.record(written);
  const { send } = await watch(0);
  send('ADDED', object('a', 9));
  send('MODIFIED', object('a', 10));
  send('ADDED', object('b', 11));
  await expect.poll(() => changes).toEqual(['none > a@10', 'none > b@11']);
  expect(informer.get('team', 'a')).toBe(written);
});

test('record takes in nothing that the watch would never remove, and no part for the whole', async () => {
  const labels = { app: 'web' };
  const { informer } = await start({
    lists: [page([], '1')],
    namespace: 'team',
    labelSelector: { matchLabels: labels },
  });
  informer.record(object('unlabelled', 2));
  informer.record({ metadata: { namespace: 'other', name: 'a', resourceVersion: '3', labels } });
  expect(() => informer.record({ ...object('a', 4, labels), kind: 'PartialObjectMetadata' })).toThrow(
    'only the metadata',
  );
  expect(informer.size).toBe(0);
});

test('refresh adds, updates and removes within its selector only', async () => {
  const web = { app: 'web' };
  const { informer, requests } = await start({
    lists: [
      page([object('edited', 1, web), object('gone', 2, web), object('other', 3)], '3'),
      page([object('edited', 4, web), object('new', 5, web)], '6'),
    ],
  });
  await informer.refresh('team', { matchLabels: web });
  expect(informer.list().map(label)).toEqual(['edited@4', 'other@3', 'new@5']);
  const live = requests.findLast(({ query }) => !query.watch);
  expect([live.path, live.query]).toEqual(['/api/v1/namespaces/team/pods', { labelSelector: 'app=web', limit: '500' }]);
});

test('once `keeps` has widened, a refresh that the watch overtakes adds what was passed over, and nothing deleted', async () => {
  let isWide = false;
  const slow = Promise.withResolvers();
  const listed = () => page([object('old', 1), object('gone', 2), object('edited', 3)], '3');
  const { informer, watch, requests } = await start({ lists: [listed(), slow.promise], keeps: () => isWide });
  const { send } = await watch(0);
  expect(informer.size).toBe(0);

  isWide = true;
  const refreshed = informer.refresh('team');
  await vi.waitUntil(() => requests.filter(({ query }) => !query.watch).length === 2);
  send('DELETED', object('gone', 4));
  send('MODIFIED', object('edited', 5));
  await vi.waitUntil(() => informer.size === 1);
  slow.resolve(listed());
  await refreshed;

  expect(informer.list().map(label)).toEqual(['edited@5', 'old@1']);
});
