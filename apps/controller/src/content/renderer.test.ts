import { resolveContent } from '@configmapset/core/content';
import { expect, onTestFinished, test, vi } from 'vitest';
import { ContentRenderer } from './renderer.ts';

vi.setConfig({ testTimeout: 60_000 });

const input = (namespace, schema?, text = '1') => ({
  namespace,
  controlPlaneNamespace: 'system',
  spec: { data: { 'a.json': text }, profiles: schema && [{ file: 'a.json', schema }] },
  sources: new Map(),
});
const honest = { type: 'integer' };
/** Within every static limit, and 2^60 steps long. */
const endless = (namespace, leaf = '') =>
  input(
    namespace,
    { type: 'array', items: { allOf: [{ $ref: '#' }, { $ref: '#' }] } },
    `${'['.repeat(60)}${leaf}${']'.repeat(60)}`,
  );

function start(limits?) {
  const renderer = new ContentRenderer(limits);
  onTestFinished(() => renderer.close());
  return renderer;
}

test('small content needs no thread', async () => {
  const renderer = start();
  expect(await renderer.render(input('a'))).toEqual(resolveContent(input('a')));
  expect(renderer.threads).toBe(0);
});

test('a thread gives the same answer as resolveContent, and ends when it is idle', async () => {
  const renderer = start({ idleMs: 50 });
  for (const given of [input('a', honest), input('a', honest, '"x"')]) {
    expect(await renderer.render(given)).toStrictEqual(resolveContent(given));
    expect(renderer.threads).toBe(1);
  }
  await expect.poll(() => renderer.threads, { timeout: 10_000 }).toBe(0);
});

test('a namespace with endless schemas holds up no other, and closing answers all that wait', async () => {
  const renderer = start({ cpuMs: Infinity, backlog: 2 });
  const stuck = [1, 2, 3].map(() => renderer.render(endless('noisy')));
  expect(await renderer.render(input('noisy', honest))).toMatchObject({
    transient: true,
    faults: [{ message: expect.stringContaining('2 other sets of namespace noisy are waiting') }],
  });
  expect((await renderer.render(input('quiet', honest))).bundle).toBeDefined();

  await renderer.close();
  for (const content of await Promise.all(stuck)) expect(content.transient).toBe(true);
  expect(renderer.threads).toBe(0);
});

test('namespaces take turns', async () => {
  const renderer = start({ cpuMs: Infinity });
  void renderer.render(endless('noisy'));
  const order = [];
  const namespaces = ['a', 'a', 'a', 'b', 'c'];
  await Promise.all(namespaces.map((name) => renderer.render(input(name, honest)).then(() => order.push(name))));
  expect(order).toEqual(['a', 'b', 'c', 'a', 'a']);
});

test('running out of time is a transient error, and namespaces that did so then share one thread', async () => {
  const renderer = start({ cpuMs: 1500 });
  for (const content of await Promise.all(['a', 'b'].map((name) => renderer.render(endless(name))))) {
    expect(content).toMatchObject({
      transient: true,
      faults: [{ message: expect.stringContaining('1.5 s of processor') }],
    });
  }

  for (const name of ['a', 'b']) void renderer.render(endless(name));
  expect(renderer.threads).toBe(1);
  expect((await renderer.render(input('quiet', honest))).bundle).toBeDefined();
});

test('running out of memory is a lasting error, and the next input gets a new thread', async () => {
  const renderer = start({ heapMiB: 48 });
  expect(await renderer.render(endless('a', '"fails every time"'))).toEqual({
    faults: [{ path: 'spec', message: expect.stringContaining('more than 48 MiB of memory') }],
    missing: [],
    warnings: [],
  });
  expect((await renderer.render(input('a', honest))).bundle).toBeDefined();
});

test('a thread that does not answer in time blames the controller, not the content', async () => {
  expect(await start({ wallMs: 1 }).render(endless('a'))).toMatchObject({
    transient: true,
    faults: [{ message: expect.stringContaining('too busy') }],
  });
});
