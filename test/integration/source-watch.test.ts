import { Informer, KubeClient, resources } from '@configmapset/kube';
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { SourceWatch } from '../../apps/controller/src/cluster/source-watch.ts';
import { eventually, startApiServer } from '../cluster/index.ts';
import { configMap, secret } from '../support/manifests.ts';
import { TestNamespace } from '../support/namespace.ts';

let server;

beforeAll(async () => {
  server = await startApiServer();
});
afterAll(() => server?.stop());

/** @param valuesFor gives the chart's values from the namespace's name */
async function watchWith(valuesFor) {
  const client = KubeClient.load({ kubeconfig: server.kubeconfig });
  const ns = await TestNamespace.create(client, 'sources', server.env);
  await ns.applyAll(secret('token', { k: '1' }), secret('web-cms-hub', {}), configMap('config', { k: '1' }));
  const configMaps = new Informer(client, resources.configMaps, { metadataOnly: true }).start();
  const sources = new SourceWatch(client, configMaps, { namespaces: [], triggers: {}, ...valuesFor(ns.name) });
  onTestFinished(() => Promise.all([sources.stop(), configMaps.stop()]).then(() => client.close()));
  await Promise.all([configMaps.synced, sources.indexOf('Secret', ns.name)?.synced]);
  return { ns, sources };
}

const inOne = (name) => ({ secrets: { enabled: true, namespaces: [name] } });
const withTriggers = (name) => ({ ...inOne(name), triggers: { secrets: true } });

test.each([
  ['adoption in one namespace', inOne, ['web-cms-hub']],
  ['triggers too', withTriggers, ['token', 'web-cms-hub']],
])('with %s, a follower hears of both kinds until it leaves', async (_, values, kept) => {
  const { ns, sources } = await watchWith(values);
  const keys = [`${ns.name}/config`, `${ns.name}/secret:token`];
  const [follower, leaver] = [vi.fn(), vi.fn()];
  for (const each of [follower, leaver]) sources.follow(each, keys);
  sources.follow(leaver, []);

  await ns.applyAll(secret('token', { k: '2' }), configMap('config', { k: '2' }));
  const stored = [await ns.get(resources.configMaps, 'config'), await ns.get(resources.secrets, 'token')];
  await eventually(() =>
    expect(Object.values(sources.versionsOf(keys))).toEqual(stored.map(({ metadata }) => metadata.resourceVersion)),
  );
  expect([follower.mock.calls.length, leaver.mock.calls.length]).toEqual([2, 0]);
  const index = sources.indexOf('Secret', ns.name);
  expect(index.list(ns.name).map(({ metadata }) => metadata.name)).toEqual(kept);
});

test('Secrets are watched only where the chart allows it', async () => {
  const { ns, sources } = await watchWith(() => inOne('elsewhere'));

  expect([sources.indexOf('Secret', ns.name), sources.allSecrets]).toEqual([undefined, undefined]);
});
