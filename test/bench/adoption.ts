import { randomBytes } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { AUTO_ANNOTATION, configMapSets, COPY_KEY, isConditionTrue, type ConfigMapSet } from '@configmapset/api';
import { Informer, resources, type Deployment } from '@configmapset/kube';
import pLimit from 'p-limit';
import { eventually } from '../cluster/index.ts';
import { SimulatedDeployments, startSimulatedCluster } from '../simulated/index.ts';
import { configMap, deployment, secret } from '../support/manifests.ts';
import { removeWebhooks, withBareRevision } from './bare-writes.ts';
import { atMost, duration, repeat, round, timed, type Result } from './figures.ts';
import { scaleResult } from './scale.ts';
import { quiet, writesAtRest, writesOf } from './simulated-rollout.ts';

const WORKLOADS = 1000;
const EDITS = 2;
/** Kubernetes keeps this many old templates, and each remembers its revision. */
const KEPT = 1;
/** A copy that nothing needs is deleted after this long. */
const SWEEP_MS = 13_000;
const PATIENCE = { intervalMs: 500, timeoutMs: 20 * 60_000 };

/** 1,000 adopted Deployments of one pod in one namespace, each with a ConfigMap and a Secret of its own. */
export async function manyAdopted(): Promise<Result> {
  await using cluster = await startSimulatedCluster(['secrets.enabled=true']);
  const controller = await cluster.startController();
  const ns = await cluster.namespace('bench');
  await using cleanUp = new AsyncDisposableStack();
  cleanUp.use(new SimulatedDeployments(cluster.client, ns.name));
  const sets = new Informer(cluster.client, configMapSets, { namespace: ns.name }).start();
  const workloads = new Informer(cluster.client, resources.deployments, { namespace: ns.name }).start();
  cleanUp.defer(() => Promise.all([sets.stop(), workloads.stop()]).then(() => undefined));
  const names = Array.from({ length: WORKLOADS }, (_, index) => `app-${index}`);
  const forEach = (action: (name: string) => Promise<unknown>): Promise<unknown> => pLimit(16).map(names, action);
  const edit = (name: string): Promise<unknown> => ns.apply(secret(name, { k: randomBytes(16).toString('hex') }));
  async function rollAll(action: (name: string) => Promise<unknown>): Promise<void> {
    const before = new Map(sets.list().map(({ metadata, status }) => [metadata.name, status?.currentRevision]));
    const isDone = ({ metadata, status }: ConfigMapSet): boolean =>
      isConditionTrue(status, 'Ready') &&
      status?.availableReplicas === 1 &&
      status.currentRevision !== before.get(metadata.name);
    await forEach(action);
    await eventually(() => sets.list().filter(isDone).length === WORKLOADS, PATIENCE);
  }

  await forEach((name) => Promise.all([ns.apply(configMap(name, { k: name })), edit(name)]));
  const adoptMs = await timed(() => rollAll((name) => ns.apply(workloadOf(name))));
  const updateStrategy = { bakeSeconds: 0, canarySoakSeconds: 0 };
  await forEach((name) => ns.patch(configMapSets, name, { spec: { updateStrategy } }));
  await quiet(controller);
  // The first edit also marks each Deployment as adopted, so the last one counts.
  const edits = await repeat(EDITS, async () => {
    const writesBefore = await writesOf(controller);
    const ms = await timed(() => rollAll(edit));
    await sleep(SWEEP_MS);
    await quiet(controller);
    return { ms, writesPerSet: ((await writesOf(controller)) - writesBefore) / WORKLOADS };
  });
  const { ms = NaN, writesPerSet = NaN } = edits.at(-1) ?? {};
  const idleWrites = await writesAtRest(controller);
  const { items: copies } = await cluster.client.list(resources.secrets, {
    namespace: ns.name,
    labelSelector: COPY_KEY,
    metadataOnly: true,
  });
  const { peak: peakMiB } = await controller.memory();
  await controller.stop();

  await removeWebhooks(cluster.client);
  const isRolledOut = ({ metadata, status }: Deployment): boolean =>
    status?.observedGeneration === metadata.generation && status?.replicas === 1;
  const rollOut = async (name: string, revision: string): Promise<void> => {
    await cluster.client.create(resources.secrets, {
      ...secret(name, { k: revision }),
      metadata: { namespace: ns.name, name: `${name}-${revision}` },
    });
    const patch = { spec: { template: { metadata: { annotations: { revision } } } } };
    workloads.record(await ns.patch(resources.deployments, name, patch));
  };
  const floorMs = await timed(async () => {
    await forEach(edit);
    await pLimit(16).map(sets.list(), (set) =>
      withBareRevision(cluster.client, set, (revision) => rollOut(set.metadata.name, revision)),
    );
    await eventually(() => workloads.list().every(isRolledOut), PATIENCE);
  });
  const copiesEach = copies.length / WORKLOADS;
  const measured = { ms, floorMs, writesPerSet, peakMiB, idleWrites };
  return scaleResult('an edit of the Secrets of 1,000 adopted Deployments', measured, [
    { what: 'their adoption, until all are Ready on copies', ours: duration(adoptMs) },
    {
      what: `copies of each Secret after ${EDITS} edits`,
      ours: round(copiesEach),
      target: atMost(copiesEach, KEPT + 1, ''),
    },
  ]);
}

function workloadOf(name: string): Deployment {
  const container = { envFrom: [{ configMapRef: { name } }, { secretRef: { name } }] };
  const { spec, ...object } = deployment(name, {
    optIn: false,
    annotations: { [AUTO_ANNOTATION]: 'rollout' },
    container,
  });
  return { ...object, spec: spec && { ...spec, revisionHistoryLimit: KEPT } };
}
