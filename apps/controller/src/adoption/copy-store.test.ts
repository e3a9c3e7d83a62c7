import { mockApi } from '@configmapset/kube/testing';
import { expect, test } from 'vitest';
import { CopyStore } from './copy-store.ts';

const set = { metadata: { namespace: 'shop', name: 'web', uid: 'set' } };
const original = { metadata: { namespace: 'shop', name: 'token' }, data: { k: btoa('s1') } };

/** Creates a copy that was described under a key since lost, while the cache lacks the one that exists. */
async function createOver(data, cached) {
  const answers = [Response.json({ code: 409 }, { status: 409 }), Response.json({ metadata: {}, data })];
  const { client } = await mockApi(() => answers.shift());
  const recorded = [];
  const settings = { secrets: { enabled: true, namespaces: [] } };
  const sources = { indexOf: () => ({ get: () => cached, record: (object) => recorded.push(object.data) }) };
  const storeWith = (key) => new CopyStore(set, { client, settings, sources, key: { value: Buffer.from(key) } });
  const copy = storeWith('lost').describe({ kind: 'Secret', name: 'token', place: '' }, original);
  await storeWith('new').create(copy, original);
  return recorded;
}

test('a copy that exists with the same data is taken, whatever key named it', async () => {
  expect(await createOver(original.data)).toEqual([original.data]);
});

test('one that exists with other data is refused', async () => {
  await expect(createOver({ k: btoa('other') })).rejects.toThrow('it exists, with other data');
});

test("a stranger's Secret under a copy's name is not taken for the copy", async () => {
  const stranger = { metadata: { name: 'token' } };
  await expect(createOver({ k: btoa('other') }, stranger)).rejects.toThrow('it exists, with other data');
});
