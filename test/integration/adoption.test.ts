// The real controller and API server, with Kubernetes' Deployment controller and the nodes simulated.
import { AUTO_ANNOTATION, configMapSets, COPY_KEY, ENABLED_ANNOTATION, pinAnnotation } from '@configmapset/api';
import { findUses } from '@configmapset/core/workloads';
import { resources } from '@configmapset/kube';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { eventually } from '../cluster/index.ts';
import { SimulatedDeployments, startSimulatedCluster } from '../simulated/index.ts';
import { busyboxPod, configMap, deployment, secret } from '../support/manifests.ts';
import { reconciledSet, verdictOf } from '../support/progress.ts';
import { conditionOf, configMapSet } from '../support/sets.ts';
import { applyRecorded, AUTO, CONFIG_MAPS, eventMessage, stamps } from '../support/triggers.ts';

let cluster;
beforeAll(async () => {
  cluster = await startSimulatedCluster(['secrets.enabled=true', 'triggers.reloaderAnnotations=true']);
  await cluster.startController();
});
afterAll(() => cluster?.[Symbol.asyncDispose]());

const key = (ref, name, optional) => ({ name: `${ref}_${name}`, valueFrom: { [ref]: { name, key: 'k', optional } } });
const web = ({ annotations, ...options } = {}) =>
  deployment('web', {
    optIn: false,
    annotations: { [AUTO_ANNOTATION]: 'rollout', ...annotations },
    container: { env: [key('configMapKeyRef', 'conf'), key('secretKeyRef', 'token')] },
    ...options,
  });
const byHand = (name, spec) =>
  configMapSet(name, {
    selector: undefined,
    workloadRef: { kind: 'Deployment', name: 'web' },
    effectPolicy: { type: 'Rollout' },
    ...spec,
  });
const QUICK = { updateStrategy: { releaseWindowSeconds: 1, canarySoakSeconds: 0 } };

async function namespace({ onTestFinished }) {
  const ns = await cluster.namespace('adoption');
  const deployments = new SimulatedDeployments(cluster.client, ns.name);
  onTestFinished(() => deployments[Symbol.asyncDispose]());
  await ns.applyAll(configMap('conf', { k: 'c1', unread: '1' }), secret('token', { k: 's1' }));
  return ns;
}

async function adopted(context, workload = web()) {
  const ns = await namespace(context);
  await ns.apply(workload);
  await eventually(() => ns.patch(configMapSets, 'web', { spec: QUICK }));
  await ns.readySet('web', 1);
  return ns;
}

/** What each of the only pod's references leads to, in order. */
async function reads(ns) {
  const [{ spec }] = await ns.readyPods(1);
  const valueOf = async ({ kind, name }) => {
    const object = await ns
      .get(kind === 'Secret' ? resources.secrets : resources.configMaps, name)
      .catch(() => undefined);
    const value = kind === 'Secret' && object ? atob(object.data.k) : object?.data.k;
    return `${/-cms-/.test(name) ? 'copy' : 'original'} ${value ?? 'absent'}`;
  };
  return Promise.all(findUses(spec).map(valueOf));
}
const templates = async (ns) => (await ns.list(resources.replicaSets)).length;
const nextRevision = async (ns, edit, name = 'web') => {
  const { status } = await ns.get(configMapSets, name);
  await edit();
  return ns.setWhere(
    name,
    (set) => set.status.currentRevision !== status.currentRevision && verdictOf(set).startsWith('Complete'),
  );
};

describe.concurrent('adoption', { timeout: 120_000 }, () => {
  test('points every kind of reference at a copy, and leaves alone what Kubernetes rotates', async (context) => {
    const ns = await namespace(context);
    const tls = { ...secret('tls', { k: 't1', 'tls.crt': '', 'tls.key': '' }), type: 'kubernetes.io/tls' };
    tls.metadata = { name: 'tls', labels: { replicate: 'true' }, annotations: { 'cert-manager.io/issuer-name': 'ca' } };
    const account = { ...secret('account', { k: 'a1' }), type: 'kubernetes.io/service-account-token' };
    account.metadata.annotations = { 'kubernetes.io/service-account.name': 'default' };
    const sources = [
      { configMap: { name: 'kube-root-ca.crt' } },
      { secret: { name: 'tls', items: [{ key: 'k', path: 'a/b', mode: 256 }] } },
    ];
    const spec = {
      initContainers: [{ name: 'init', image: 'init', envFrom: [{ secretRef: { name: 'token' } }] }],
      volumes: [
        { name: 'all', projected: { sources } },
        { name: 'account', secret: { secretName: 'account' } },
        { name: 'maybe', configMap: { name: 'maybe', optional: true } },
      ],
    };
    await ns.applyAll(tls, account, configMap('kube-root-ca.crt', { k: 'ca' }), web({ spec }));
    const expected = ['copy s1', 'copy c1', 'copy s1', 'original ca', 'copy t1', 'original a1'];
    expect(await reads(ns)).toEqual([...expected, 'copy absent']);
    const copy = (await ns.list(resources.secrets, COPY_KEY)).find(({ data }) => 'tls.crt' in data);
    expect(copy).toMatchObject({ type: 'Opaque', immutable: true });
    expect([copy.metadata.annotations, copy.metadata.labels.replicate]).toEqual([{ [COPY_KEY]: 'tls' }, undefined]);

    await ns.patch(configMapSets, 'web', { spec: QUICK });
    await nextRevision(ns, () => ns.apply(configMap('maybe', { k: 'm1' })));
    expect(await reads(ns)).toEqual([...expected, 'copy m1']);
  });

  test('makes an edit of a key that no pod reads current at once', async (context) => {
    const ns = await adopted(context);
    const { status } = await nextRevision(ns, () => ns.apply(configMap('conf', { k: 'c1', unread: '2' })));
    expect([status.updatedReplicas, await templates(ns)]).toEqual([1, 1]);
  });

  test('keeps the last copy of a source that loses a required key or is deleted, and says so', async (context) => {
    const ns = await adopted(context);
    await ns.apply(configMap('conf', { other: 'c2' }));
    await ns.setWhere('web', (set) => verdictOf(set).startsWith('SourceMissing: ConfigMap conf has no key k'));
    await ns.delete(resources.configMaps, 'conf');
    await ns.setWhere('web', (set) => verdictOf(set).includes('ConfigMap conf does not exist'));
    expect(await eventMessage(ns, 'web', 'SourceMissing')).toContain('ConfigMap conf');

    await ns.apply(secret('token', { k: 's2' }));
    await eventually(async () => expect(await reads(ns)).toEqual(['copy c1', 'copy s2']));
  });

  test('leaves a reference to a required source that has never existed as it is', async (context) => {
    const ns = await namespace(context);
    await ns.apply(web({ container: { env: [key('configMapKeyRef', 'late')] } }));
    expect(await reads(ns)).toEqual(['original absent']);
    await ns.patch(configMapSets, 'web', { spec: QUICK });
    await nextRevision(ns, () => ns.apply(configMap('late', { k: 'l1' })));
    expect(await reads(ns)).toEqual(['copy l1']);
  });

  test('makes a deleted copy and a deleted revision again', async (context) => {
    const ns = await adopted(context);
    const kinds = [[resources.configMaps, COPY_KEY], [resources.secrets, COPY_KEY], [resources.controllerRevisions]];
    const names = async () =>
      (await Promise.all(kinds.map((args) => ns.list(...args)))).flat().map(({ metadata }) => metadata.name);
    const before = await names();
    for (const [index, [kind]] of kinds.entries()) await ns.delete(kind, before[index]);
    await eventually(async () => expect(await names()).toEqual(before));
  });

  test('makes the copies of the current revision again, though their originals have moved on', async (context) => {
    const ns = await adopted(context);
    const kinds = [resources.configMaps, resources.secrets];
    const copies = (await Promise.all(kinds.map((kind) => ns.list(kind, COPY_KEY)))).flat();
    await ns.patch(configMapSets, 'web', { spec: { updateStrategy: { paused: true } } });
    await ns.applyAll(configMap('conf', { k: 'c2' }), secret('token', { k: 's2' }));
    await eventually(async () => {
      for (const kind of kinds) expect(await ns.list(kind, COPY_KEY)).toHaveLength(2);
    });
    await reconciledSet(ns, 'web');

    for (const [index, kind] of kinds.entries()) await ns.delete(kind, copies[index].metadata.name);

    await eventually(async () => expect(await reads(ns)).toEqual(['copy c1', 'copy s1']));
  });

  test("deletes a Secret's old copy once no pod or kept template needs it", async (context) => {
    const workload = web();
    workload.spec.revisionHistoryLimit = 1;
    const ns = await adopted(context, workload);
    await ns.patch(configMapSets, 'web', { spec: { updateStrategy: { bakeSeconds: 0 } } });
    for (const k of ['s2', 's3']) await nextRevision(ns, () => ns.apply(secret('token', { k })));
    const values = async () => (await ns.list(resources.secrets, COPY_KEY)).map(({ data }) => atob(data.k)).toSorted();
    await eventually(async () => expect(await values()).toEqual(['s2', 's3']), { intervalMs: 500 });
  });

  test('gives way to a set written by hand, and comes back, without a rollout', async (context) => {
    const ns = await adopted(context);
    const names = async () => (await ns.list(configMapSets)).map(({ metadata }) => metadata.name);
    await ns.apply(byHand('mine', QUICK));
    await ns.readySet('mine', 1);
    await eventually(async () => expect(await names()).toEqual(['mine']));
    await expect(ns.apply(byHand('second'))).rejects.toThrow('ConfigMapSet mine adopts this workload already');

    await ns.delete(configMapSets, 'mine');
    await ns.readySet('web', 1);
    expect([await templates(ns), await reads(ns)]).toEqual([1, ['copy c1', 'copy s1']]);
  });

  test('adopts only what a hand-written set lists, on a template that has opted in to injection', async (context) => {
    const ns = await namespace(context);
    await ns.apply(byHand('mine', { adopt: { exclude: ['conf'] } }));
    expect(verdictOf(await ns.setWhere('mine', () => true))).toMatch(/^WorkloadMissing: Deployment web/);
    const optedIn = (value) => web({ annotations: { [AUTO_ANNOTATION]: 'false', [ENABLED_ANNOTATION]: value } });
    await ns.apply(optedIn('true'));
    await ns.readySet('mine', 1);
    expect([await templates(ns), await reads(ns)]).toEqual([1, ['original c1', 'copy s1']]);

    await expect(ns.delete(configMapSets, 'mine')).rejects.toThrow('new pods of Deployment web would be refused');
    await ns.apply(optedIn('optional'));
    await ns.delete(configMapSets, 'mine');
    expect(await ns.list(configMapSets)).toEqual([]);
  });

  test("leaves the workload's name to a set of files that Helm creates after it", async (context) => {
    const ns = await namespace(context);
    await ns.apply(web({ annotations: { [ENABLED_ANNOTATION]: 'optional' } }));
    await ns.readySet('web-deployment', 1);
    expect(await ns.list(configMapSets)).toHaveLength(1);
  });

  test('refuses the pods of a pinned template while its set has no revision at all', async (context) => {
    const ns = await namespace(context);
    await ns.apply(web({ annotations: { [pinAnnotation('web')]: 'nonesuch' } }));
    const [{ metadata, spec }] = await eventually(async () => {
      const found = await ns.list(resources.replicaSets);
      return found.length > 0 && found;
    });
    const owner = {
      apiVersion: 'apps/v1',
      kind: 'ReplicaSet',
      name: metadata.name,
      uid: metadata.uid,
      controller: true,
    };
    const pod = { ...spec.template.metadata, name: 'pinned', ownerReferences: [owner] };
    await expect(ns.apply({ apiVersion: 'v1', kind: 'Pod', metadata: pod, spec: spec.template.spec })).rejects.toThrow(
      'has no revision "nonesuch"',
    );
  });

  test('takes the kind as a suffix where a set of that name is not its own, and inherits maxUnavailable', async (context) => {
    const ns = await namespace(context);
    const other = await ns.apply(configMapSet('web', { selector: { matchLabels: { app: 'other' } } }));
    await ns.apply(web());
    const { metadata } = await ns.readySet('web-deployment', 1);
    expect(metadata.ownerReferences).toMatchObject([{ kind: 'Deployment', name: 'web' }]);
    expect((await ns.get(configMapSets, 'web')).spec).toEqual(other.spec);

    await ns.patch(resources.deployments, 'web', { spec: { replicas: 12 } });
    await ns.setWhere('web-deployment', ({ spec }) => spec.updateStrategy.maxUnavailable === 3);
  });

  test('names the cause on a workload that it cannot adopt, whose pods run as before', async (context) => {
    const ns = await namespace(context);
    const misplaced = deployment('misplaced', { optIn: false });
    misplaced.metadata.annotations = { [AUTO_ANNOTATION]: 'rollout' };
    await ns.apply(web({ annotations: { [AUTO_ANNOTATION]: 'ngnix' } }));
    expect(await reads(ns)).toEqual(['original c1', 'original s1']);
    await ns.applyAll(misplaced, busyboxPod('bare', { optIn: false, annotations: { [AUTO_ANNOTATION]: 'true' } }));

    expect(await eventMessage(ns, 'web', 'NotAdopted')).toContain('is "ngnix", and must be "rollout"');
    expect(await eventMessage(ns, 'misplaced', 'NotAdopted')).toContain('Move it to spec.template');
    expect(await eventMessage(ns, 'bare', 'NotAdopted')).toContain('not on a Pod');
    expect(await ns.list(configMapSets)).toEqual([]);
  });

  test('says so where there is nothing to adopt', async (context) => {
    const ns = await adopted(context, web({ container: {} }));
    expect(conditionOf(await ns.get(configMapSets, 'web'), 'Adopted').reason).toBe('NothingAdopted');
  });

  test("rolls once where the workload has triggers' or Reloader's annotations too", async (context) => {
    const workload = web();
    workload.metadata.annotations = { ...AUTO, 'reloader.stakater.com/auto': 'true' };
    const ns = await adopted(context, workload);
    const pause = (paused) => ns.patch(configMapSets, 'web', { spec: { updateStrategy: { paused } } });
    const last = {
      ...deployment('last', { optIn: false }),
      metadata: { name: 'last', annotations: { [CONFIG_MAPS]: 'conf' } },
    };
    await applyRecorded(ns, last);
    await pause(true);

    // The same edit restarts a workload that is not adopted, so by then the triggers have judged both.
    await ns.apply(configMap('conf', { k: 'c2' }));
    await eventually(async () => 'last' in (await stamps(ns)), { intervalMs: 250 });
    await nextRevision(ns, () => pause(false));
    expect(Object.keys(await stamps(ns))).toEqual(['last']);
    expect(await ns.list(resources.pods, 'app=web')).toHaveLength(1);
    const replicaSets = await ns.list(resources.replicaSets);
    expect(replicaSets.filter(({ metadata }) => metadata.ownerReferences[0].name === 'web')).toHaveLength(2);
  });

  test('starts a pinned template on its revision, and keeps its old pod where there is none', async (context) => {
    const ns = await adopted(context);
    const first = (await ns.get(configMapSets, 'web')).status.currentRevision;
    await nextRevision(ns, () => ns.apply(configMap('conf', { k: 'c2' })));
    await ns.apply(web({ annotations: { [pinAnnotation('web')]: 'nonesuch' } }));
    await ns.setWhere('web', (set) => verdictOf(set).startsWith('UnknownRevision: the template of Deployment web'));
    expect(await reads(ns)).toEqual(['copy c2', 'copy s1']);

    await nextRevision(ns, () => ns.apply(web({ annotations: { [pinAnnotation('web')]: first } })));
    expect(await reads(ns)).toEqual(['copy c1', 'copy s1']);
  });

  test('lets nobody add a Secret to a set who may not read it', async (context) => {
    const ns = await adopted(context);
    await ns.kubectl(['create', 'rolebinding', 'dev', '--clusterrole=configmapset-edit', '--user=dev']);
    const asDev = (object) => ns.kubectl(['--as=dev', 'apply', '--filename=-'], JSON.stringify(object));
    await eventually(() =>
      ns.kubectl(['--as=dev', 'patch', 'cms/web', '--type=merge', '-p={"spec":{"revisionHistoryLimit":3}}']),
    );

    await expect(asDev(byHand('mine'))).rejects.toThrow('dev may not get Secret token');
    await expect(asDev(byHand('mine', { workloadRef: { kind: 'Deployment', name: 'later' } }))).rejects.toThrow(
      "the namespace's Secrets",
    );
    await asDev(byHand('mine', { adopt: { secrets: [] } }));
    await expect(asDev(byHand('mine', { adopt: { secrets: ['token'] } }))).rejects.toThrow(
      'dev may not get Secret token',
    );
  });
});
