import { RECORD_ANNOTATION, STAMP_ANNOTATION, trimWorkload } from '@configmapset/core/triggers';
import { ApiError, EventRecorder, Informer, KubeClient, resources } from '@configmapset/kube';
import { pino } from 'pino';
import { afterAll, beforeAll, describe, expect, test as base } from 'vitest';
import { SourceWatch } from '../../apps/controller/src/cluster/source-watch.ts';
import { createMetrics } from '../../apps/controller/src/metrics.ts';
import { dateRollout } from '../../apps/controller/src/triggers/date-rollout.ts';
import { runTriggers, triggerSettingsSchema } from '../../apps/controller/src/triggers/index.ts';
import { WORKLOAD_KINDS } from '../../apps/controller/src/triggers/kinds.ts';
import { eventually, startApiServer } from '../cluster/index.ts';
import { configMap, secret } from '../support/manifests.ts';
import { TestNamespace } from '../support/namespace.ts';
import {
  applyRecorded,
  CONFIG_MAPS,
  drainTriggers,
  eventMessage,
  SECRETS,
  stamps,
  workload,
} from '../support/triggers.ts';

const named = { [CONFIG_MAPS]: 'config' };
let server;
let admin;

beforeAll(async () => {
  server = await startApiServer();
  admin = KubeClient.load({ kubeconfig: server.kubeconfig });
});
afterAll(() => server?.stop());

const test = base.extend({
  ns: async ({ task: _task }, use) => use(await TestNamespace.create(admin, 'triggers', server.env)),
  settings: async ({ task: _task }, use) => use(triggerSettingsSchema.parse({})),
  /** A leader for the test's namespace, with the default settings until a test changes them. */
  leader: async ({ ns, settings }, use) => {
    const requests = [];
    const client = KubeClient.load({ kubeconfig: server.kubeconfig, onRequest: (each) => requests.push(each) });
    const configMaps = new Informer(admin, resources.configMaps, { metadataOnly: true }).start();
    const events = new EventRecorder(admin, { component: 'test' });
    const { registry, triggers: metrics } = createMetrics();
    const term = new AbortController();
    const sources = new SourceWatch(client, configMaps, { secrets: {}, triggers: settings });
    const context = {
      client,
      sources,
      events,
      metrics,
      key: Buffer.from('key'),
      serves: (namespace) => namespace === ns.name,
      isAdopted: () => false,
      settings,
      log: pino({ enabled: false }),
      watched: () => {},
    };
    const running = runTriggers(context, term.signal);
    const end = () => (term.abort(), running);
    await use({ client, configMaps, requests, end, metrics: () => registry.metrics() });
    await Promise.all([end(), sources.stop(), configMaps.stop(), events.stop()]);
    client.close();
  },
});

describe.concurrent('triggers', () => {
  test('ask for no Secret by default, say so, and leave other namespaces and unrelated ConfigMaps alone', async ({
    ns,
    leader,
  }) => {
    const elsewhere = await TestNamespace.create(admin, 'elsewhere', server.env);
    await elsewhere.apply(workload('web', named));
    await ns.applyAll(secret('token', { k: '1' }), configMap('unrelated', { k: '1' }));
    await applyRecorded(ns, workload('web', { [SECRETS]: 'token' }));
    expect(await eventMessage(ns, 'web', 'TriggerSecretsDisabled')).toContain('triggers.secrets');
    await leader.end();
    const asked = new Set(leader.requests.map(({ resource }) => resource));
    expect(asked).toEqual(new Set(['daemonsets', 'deployments', 'statefulsets']));
    expect((await elsewhere.get(resources.deployments, 'web')).metadata.annotations).toEqual(named);
  });

  test('honour only our own annotations in a namespace that Reloader ignored', async ({ ns, settings, leader }) => {
    Object.assign(settings, { reloaderAnnotations: true, reloaderIgnoredNamespaces: [ns.name] });
    const theirs = { 'configmap.reloader.stakater.com/reload': 'config' };
    await ns.applyAll(configMap('config', { k: '1' }), workload('theirs', theirs));
    await applyRecorded(ns, workload('ours', named));
    await drainTriggers(ns);
    await leader.end();
    expect((await ns.get(resources.deployments, 'theirs')).metadata.annotations).toEqual(theirs);
  });

  test('restart once, and report it once, though a write is refused and the reply to the next is lost', async ({
    ns,
    leader,
  }) => {
    await applyRecorded(ns, configMap('config', { k: '1' }), workload('web', named));
    const patch = leader.client.patch.bind(leader.client);
    const written = [];
    let tries = 0;
    leader.client.patch = async (...args) => {
      if (args[1].name !== 'web') return patch(...args);
      if (++tries === 1) throw new ApiError('patch', { code: 403 });
      written.push((await patch(...args)).spec.template.metadata.annotations[STAMP_ANNOTATION]);
      throw new ApiError('patch', { reason: 'TimedOut' }, true);
    };
    await ns.apply(configMap('config', { k: '2' }));
    expect(await eventMessage(ns, 'web', 'TriggeredRestart')).toBe('Restarting because ConfigMap config changed.');
    await drainTriggers(ns);
    expect(written).toEqual([(await stamps(ns)).web]);
    expect(await leader.metrics()).toContain('configmapset_trigger_restarts_total{kind="Deployment"} 2');
    expect(await leader.metrics()).toContain('configmapset_trigger_errors_total 2');
  });

  test("take a change for part of the workload's own rollout, though the watch on ConfigMaps has not shown it", async ({
    ns,
    leader,
  }) => {
    await applyRecorded(ns, configMap('config', { k: '1' }), workload('web', named));
    await leader.configMaps.stop();
    await ns.applyAll(configMap('config', { k: '2' }), workload('web', named, { annotations: { chart: '2' } }));
    expect(await eventMessage(ns, 'web', 'TriggerAbsorbed')).toContain('ConfigMap config changed');
    expect(await leader.metrics()).toContain('configmapset_trigger_absorbed_total{kind="Deployment"} 1');
  });

  test('count workloads by state, and forget those that opt out and all at the end of the term', async ({
    ns,
    leader,
  }) => {
    const count = (number) =>
      eventually(async () => (await leader.metrics()).includes(`trigger_workloads{state="current"} ${number}\n`));
    await applyRecorded(ns, configMap('config', { k: '1' }), workload('web', named), workload('api', named));
    await count(2);
    await ns.apply(workload('web', {}));
    await count(1);
    await eventually(
      async () => !(await ns.get(resources.deployments, 'web')).metadata.annotations?.[RECORD_ANNOTATION],
    );
    await leader.end();
    expect(await leader.metrics()).toContain('configmapset_trigger_workloads{state="current"} 0');
  });
});

test("a rollout is dated by the workload's own revision, and not at all where revisions may not be listed", async ({
  ns,
}) => {
  const web = await ns.apply(workload('web', named));
  const revision = (name, uid) => ({
    ...workload(name, {}, { kind: 'ReplicaSet', labels: { app: 'web' } }),
    metadata: {
      name,
      labels: { app: 'web' },
      ownerReferences: [{ apiVersion: 'apps/v1', kind: 'Deployment', name: 'web', uid }],
    },
  });
  const date = (client) =>
    dateRollout({ client, log: pino({ enabled: false }) }, WORKLOAD_KINDS[0], trimWorkload(web, false));
  await ns.apply(revision('foreign', 'another'));
  expect(await date(admin)).toBeUndefined();
  const { metadata } = await ns.apply(revision('own', web.metadata.uid));
  expect(await date(admin)).toEqual({ revisionMadeAt: Date.parse(metadata.creationTimestamp) });
  expect(await date({ list: () => Promise.reject(new ApiError('list', { code: 403 })) })).toBeUndefined();
});
