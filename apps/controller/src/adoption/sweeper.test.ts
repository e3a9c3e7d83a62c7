import { canaryGate, COPY_KEY } from '@configmapset/api';
import { copiesBundle } from '@configmapset/core/adoption';
import { revisionObject } from '@configmapset/core/revisions';
import { mockApi } from '@configmapset/kube/testing';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Sweeper } from './sweeper.ts';

const metadata = { namespace: 'shop', name: 'web-cms-0123456789ab', uid: 'u', labels: { [COPY_KEY]: 'true' } };
const pod = {
  metadata: { name: 'web-0' },
  spec: { containers: [], volumes: [{ name: 'c', configMap: { name: metadata.name } }] },
};

/** Sweeps a namespace with one unneeded copy, and again after the time that it lingers. */
async function sweepTwice(refresh) {
  const { client, requests } = await mockApi(() => Response.json({}));
  const pods = [];
  const configMaps = [{ metadata }, { metadata: { ...metadata, name: 'labelled-by-somebody' } }];
  const caches = {
    pods: { list: () => pods },
    sets: { list: () => [] },
  };
  const sweeper = new Sweeper({
    client,
    caches,
    sources: { indexOf: () => ({ list: () => configMaps }) },
    settings: { secrets: {} },
    livePods: { refresh: () => refresh(pods) },
  });
  const lingerMs = await sweeper.sweep('shop');
  expect(requests).toEqual([]);
  const now = performance.now.bind(performance);
  const clock = vi.spyOn(performance, 'now').mockImplementation(() => now() + lingerMs);
  onTestFinished(() => clock.mockRestore());
  const error = await sweeper.sweep('shop').catch((thrown) => thrown.message);
  return { error, deleted: requests.map(({ path }) => path.split('/').at(-1)) };
}

test('a copy that nothing needs is deleted, and an object that only has our label is not', async () => {
  expect((await sweepTwice(async () => undefined)).deleted).toEqual([metadata.name]);
});

test('a copy stays if the live list shows a pod that the cache lacked', async () => {
  expect((await sweepTwice(async (pods) => pods.push(pod))).deleted).toEqual([]);
});

test('a copy stays if the pods cannot be listed', async () => {
  expect(await sweepTwice(() => Promise.reject(new Error('etcd is away')))).toEqual({
    error: 'etcd is away',
    deleted: [],
  });
});

test.for([
  ['is no longer adopted', undefined, undefined, true],
  ['will get a new set', 'rollout', undefined, false],
  ['has a new set on other copies', 'rollout', 'web-cms-ba9876543210', false],
  ['has a new set on these copies', 'rollout', metadata.name, true],
])("a deleted set's gate opens only onto accepted copies: the workload %s", async ([, auto, copy, opens]) => {
  const { client, requests } = await mockApi(() => Response.json({ metadata: {} }));
  const gated = {
    metadata: {
      namespace: 'shop',
      name: 'web-0',
      ownerReferences: [{ apiVersion: 'apps/v1', kind: 'StatefulSet', name: 'web', controller: true }],
    },
    spec: { ...pod.spec, schedulingGates: [{ name: canaryGate('gone') }] },
  };
  const bundle = copy && copiesBundle([{ kind: 'ConfigMap', name: 'web', place: '', copy, digests: new Map() }]);
  const set = bundle && {
    metadata: { name: 'mine' },
    spec: { workloadRef: {} },
    status: { currentRevision: bundle.revision },
  };
  const sweeper = new Sweeper({
    client,
    caches: {
      pods: { list: () => [gated], record: () => undefined },
      sets: { list: () => (set ? [set] : []), refresh: async () => undefined },
    },
    sources: { indexOf: () => ({ list: () => [] }) },
    settings: { secrets: {} },
    workloads: { get: () => auto && { template: { auto } } },
    setIndex: { adopting: () => set },
    histories: { of: () => [{ id: bundle.revision, object: revisionObject(set, bundle, 1, []) }] },
  });
  await sweeper.sweep('shop');
  expect(requests.map(({ method }) => method)).toEqual(opens ? ['PATCH'] : []);
});
