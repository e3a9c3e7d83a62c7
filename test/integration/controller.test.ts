// The real controller and API server, with simulated nodes and agents.
import { configMapSets, hubNames, podKeys, revisionName } from '@configmapset/api';
import { resources } from '@configmapset/kube';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { eventually, release } from '../cluster/index.ts';
import { SimulatedNodes, startSimulatedCluster } from '../simulated/index.ts';
import { busyboxPod, configMap, disruptionBudget } from '../support/manifests.ts';
import { conditionOf, configMapSet } from '../support/sets.ts';

let cluster, controller;
beforeAll(async () => {
  cluster = await startSimulatedCluster();
  controller = await cluster.startController();
});
afterAll(() => cluster?.[Symbol.asyncDispose]());

const keys = podKeys('web');
const web = (version, updateStrategy = {}, name = 'web') =>
  configMapSet(name, {
    customVersion: version,
    data: { 'app.conf': version },
    effectPolicy: { type: 'HotUpdate' },
    updateStrategy: { canarySoakSeconds: 0, ...updateStrategy },
  });

async function fleet(pods) {
  const ns = await cluster.namespace('controller');
  const nodes = new SimulatedNodes(cluster.client);
  onTestFinished(() => nodes[Symbol.asyncDispose]());
  await ns.apply(web('v1'));
  await nodes.run(ns.name, Array(pods).fill('web'));
  await ns.readySet('web', pods);
  return { ns, nodes, reloads: () => nodes.agents.map(({ applied }) => applied.length - 1) };
}

test('a hot update is two writes to each pod', async () => {
  const { ns, nodes, reloads } = await fleet(10);
  const [before, nudgesBefore] = [await podPatches(), await controller.metric('configmapset_nudges_total')];

  await ns.apply(web('v2', { maxUnavailable: '30%' }));
  await ns.readySet('web', 10);

  const nudges = (await controller.metric('configmapset_nudges_total')) - nudgesBefore;
  expect((await podPatches()) - before - nudges).toBe(20);
  expect(reloads()).toEqual(nodes.agents.map(() => 1));
});

test('pods are cached only once a set selects them, or a disruption budget beside a set', async () => {
  const ns = await cluster.namespace('controller');
  const cached = () => controller.metric('configmapset_cache_objects', { cache: 'pods' });
  const before = await cached();
  const plain = (name, app) => busyboxPod(name, { optIn: false, labels: { app } });
  await ns.applyAll(plain('web', 'web'), plain('db', 'db'), plain('queue', 'queue'), plain('other', 'other'));
  await ns.apply(disruptionBudget('db', 1));

  await ns.apply(web('v1'));
  await ns.setWhere('web', ({ status }) => status.uninjectedReplicas === 1);
  await eventually(async () => expect((await cached()) - before).toBe(2));

  await ns.apply(disruptionBudget('queue', 1));
  await eventually(async () => expect((await cached()) - before).toBe(3));
});

const podPatches = () =>
  controller.metric('configmapset_api_requests_total', { verb: 'patch', resource: 'pods', code: '200' });

test('a controller that has lost its key asks each agent again, and reloads nothing', async () => {
  const { ns, reloads } = await fleet(3);
  await ns.apply(web('v2'));
  await ns.readySet('web', 3);
  const records = async () => (await ns.pods()).map(({ metadata }) => metadata.annotations[keys.record]);
  const signed = await records();

  await controller.stop();
  await cluster.client.delete(resources.secrets, { namespace: release.namespace, name: 'configmapset-key' });
  controller = await cluster.startController();

  await eventually(async () => (await records()).every((record) => !signed.includes(record)));
  expect((await ns.readySet('web', 3)).status.updatedReplicas).toBe(3);
  expect(reloads()).toEqual([1, 1, 1]);
});

test('forged annotations do not count as an update, and garbled ones harm no other pod', async () => {
  const { ns, nodes } = await fleet(3);
  await ns.apply(web('v2', { partition: 2 }));
  const { status } = await ns.readySet('web', 3);
  const pods = await ns.pods();
  const updated = pods.find(({ metadata }) => metadata.annotations[keys.currentRevision] === status.updateRevision);
  const [forger, garbler] = pods.filter((pod) => pod !== updated);

  const { [keys.target]: _target, ...claims } = updated.metadata.annotations;
  await ns.patch(resources.pods, forger.metadata.name, { metadata: { annotations: claims } });
  await ns.patch(resources.pods, garbler.metadata.name, {
    metadata: { annotations: { [keys.target]: '{', [keys.record]: '[' } },
  });

  await eventually(async () => {
    const shown = (await ns.pods()).map(({ metadata }) => metadata.annotations);
    expect(shown.map((each) => each[keys.currentCustomVersion]).toSorted()).toEqual(['v1', 'v1', 'v2']);
    expect(shown.map((each) => each[keys.target])).not.toContain('{');
  });
  expect((await ns.readySet('web', 3)).status.updatedReplicas).toBe(1);
  expect(nodes.agents.filter(({ applied }) => applied.at(-1).revision === status.updateRevision)).toHaveLength(1);
});

test('the current revision survives the loss of its hub and its ControllerRevision at once', async () => {
  const { ns } = await fleet(2);
  await ns.apply(web('v2', { partition: 1 }));
  const { status } = await ns.readySet('web', 2);
  const [hub, revision] = [hubNames('web')[0], revisionName('web', status.currentRevision)];
  const read = async () => {
    const { data, revision: sequence, metadata } = await ns.get(resources.controllerRevisions, revision);
    return [(await ns.get(resources.configMaps, hub)).binaryData, data, sequence, metadata.annotations];
  };
  const before = await read();

  await Promise.all([ns.delete(resources.configMaps, hub), ns.delete(resources.controllerRevisions, revision)]);

  expect(await eventually(read)).toEqual(before);
});

test('a set whose pods may not be written says so, holds up no other set, and goes on when it may', async () => {
  const { ns, nodes } = await fleet(2);
  await ns.apply(web('v1', {}, 'other'));
  await nodes.run(ns.name, ['other']);
  const policy = (kind, spec) => ({
    apiVersion: 'admissionregistration.k8s.io/v1',
    kind,
    metadata: { name: ns.name },
    spec,
  });
  await ns.applyAll(
    policy('ValidatingAdmissionPolicy', {
      matchConstraints: {
        objectSelector: { matchLabels: { app: 'web' } },
        resourceRules: [{ apiGroups: [''], apiVersions: ['v1'], resources: ['pods'], operations: ['UPDATE'] }],
      },
      validations: [{ expression: `request.namespace != '${ns.name}'`, message: 'these pods are frozen' }],
    }),
    policy('ValidatingAdmissionPolicyBinding', { policyName: ns.name, validationActions: ['Deny'] }),
  );
  await eventually(() =>
    expect(ns.kubectl(['annotate', 'pod/web-0', 'a=b', '--dry-run=server'])).rejects.toThrow('frozen'),
  );

  await ns.applyAll(web('v2'), web('v2', {}, 'other'));
  const stalled = await ns.setWhere('web', (set) => conditionOf(set, 'Stalled').status === 'True');
  expect(conditionOf(stalled, 'Stalled')).toMatchObject({
    reason: 'PodWriteRefused',
    message: expect.stringMatching(/web-\d.*frozen/),
  });
  expect((await ns.readySet('other', 1)).status.currentCustomVersion).toBe('v2');

  await ns.kubectl(['delete', 'validatingadmissionpolicybinding', ns.name]);
  expect((await ns.readySet('web', 2)).status.currentCustomVersion).toBe('v2');
});

test('a pod that lacks a mount of the present spec is named in the Injected condition', async () => {
  const { ns } = await fleet(1);
  await ns.patch(configMapSets, 'web', { spec: { containers: [{ name: 'main', mountPath: '/conf' }] } });

  expect(conditionOf(await ns.readySet('web', 1), 'Injected')).toMatchObject({
    status: 'False',
    reason: 'OutdatedMounts',
    message: expect.stringContaining('pod web-0'),
  });
});

test('a custom version stays with its content, however short the history', async () => {
  const ns = await cluster.namespace('controller');
  const source = (value) => configMap('source', { value });
  const spec = { customVersion: 'v1', dataFrom: [{ configMapRef: { name: 'source' } }], revisionHistoryLimit: 0 };
  await ns.applyAll(source('a'), configMapSet('web', spec));
  const ids = [(await ns.readySet('web')).status.currentRevision];

  for (const value of ['b', 'c']) {
    await ns.apply(source(value));
    ids.push((await ns.setWhere('web', ({ status }) => !ids.includes(status.currentRevision))).status.currentRevision);
  }
  const stored = async () => (await ns.list(resources.controllerRevisions)).map(({ metadata }) => metadata.name);
  const expected = [ids[0], ids[2]].map((id) => revisionName('web', id)).toSorted();
  await eventually(async () => expect(await stored()).toEqual(expected));
  expect((await ns.readySet('web')).status.currentCustomVersion).toBeUndefined();
  // The garbage collector orphans a revision with a patch of this kind.
  expect(
    await ns.kubectl(['patch', 'controllerrevision', expected[0], '--patch={"metadata":{"labels":{"a":"b"}}}']),
  ).toContain('patched');
});

test('while a quota refuses new revisions, the set says so and can still go back to a stored one', async () => {
  const { ns } = await fleet(1);
  await ns.apply(web('v2'));
  await ns.readySet('web', 1);
  const full = { 'count/controllerrevisions.apps': '2' };
  await ns.apply({ apiVersion: 'v1', kind: 'ResourceQuota', metadata: { name: 'full' }, spec: { hard: full } });
  const status = JSON.stringify({ status: { hard: full, used: full } });
  await ns.kubectl(['patch', 'resourcequota/full', '--subresource=status', '--type=merge', `--patch=${status}`]);

  await ns.apply(web('v3'));
  await ns.setWhere('web', (set) => conditionOf(set, 'Stalled').reason === 'StorageRefused');
  await ns.patch(configMapSets, 'web', { spec: { targetRevisionName: 'v1' } });
  expect((await ns.readySet('web', 1)).status.currentCustomVersion).toBe('v1');
});

test('a backup with no status and no owners gives working sets in a new cluster', async () => {
  const { ns } = await fleet(1);
  await ns.apply(web('v2'));
  await ns.readySet('web', 1);
  await ns.patch(configMapSets, 'web', { spec: { targetRevisionName: 'v1' } });
  const { status } = await ns.readySet('web', 1);
  const { items } = JSON.parse(await ns.kubectl(['get', 'controllerrevisions,configmapsets', '--output=json']));
  const backup = items.map(({ metadata: { name, labels, annotations, finalizers }, status: _status, ...rest }) => ({
    ...rest,
    metadata: { name, labels, annotations, finalizers },
  }));

  await using next = await startSimulatedCluster();
  await using nodes = new SimulatedNodes(next.client);
  await next.startController();
  const restored = await next.namespace('restored');
  await restored.applyAll(...backup);
  await nodes.run(restored.name, ['web']);

  const set = await restored.readySet('web', 1);
  expect(set.status).toMatchObject({ currentRevision: status.currentRevision, currentCustomVersion: 'v1' });
  const owners = (await restored.list(resources.controllerRevisions)).map(
    ({ metadata }) => metadata.ownerReferences[0].uid,
  );
  expect(owners).toEqual([set.metadata.uid, set.metadata.uid]);
  await restored.patch(configMapSets, 'web', { spec: { targetRevisionName: null } });
  expect((await restored.readySet('web', 1)).status.currentCustomVersion).toBe('v2');
}, 120_000);
