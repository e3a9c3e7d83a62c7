import { randomBytes } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { ConfigMapSet } from '@configmapset/api';
import { resources } from '@configmapset/kube';
import pLimit from 'p-limit';
import { WRITE_CONCURRENCY } from '../../apps/controller/src/sets/pod-writer.ts';
import { eventually } from '../cluster/index.ts';
import { SimulatedNodes, startSimulatedCluster, type ControllerProcess } from '../simulated/index.ts';
import { configMapSet } from '../support/sets.ts';
import { removeWebhooks, withBareRevision } from './bare-writes.ts';
import { timed } from './figures.ts';
import { observeSets, rolledOut } from './until.ts';

const IDLE_SECONDS = 15;

export interface Shape {
  sets: number;
  podsPerSet: number;
  /** Incompressible bytes in each set. */
  bytes?: number;
}

export interface Measured {
  ms: number;
  /** The edit, the revision, the hub, two statuses, and two patches of each pod. */
  floorMs: number;
  writesPerSet: number;
  peakMiB: number;
  /** Those to anything but the Lease, once all is at rest. */
  idleWrites: number;
}

/** Changes every set of a fresh simulated cluster at once, at `maxUnavailable: 10%`. */
export async function simulatedRollout({ sets: setCount, podsPerSet, bytes = 100 }: Shape): Promise<Measured> {
  await using cluster = await startSimulatedCluster();
  await using nodes = new SimulatedNodes(cluster.client);
  const controller = await cluster.startController();
  const ns = await cluster.namespace('bench');
  await using observer = await observeSets(cluster.client, ns.name);
  const names = Array.from({ length: setCount }, (_, index) => `app-${index}`);
  const apply = (): Promise<ReturnType<typeof configMapSet>[]> =>
    pLimit(WRITE_CONCURRENCY).map(names, (name) =>
      ns.apply(
        configMapSet(name, {
          binaryData: { 'app.conf': randomBytes(bytes).toString('base64') },
          containers: [{ name: 'main', mountPath: '/conf' }],
          effectPolicy: { type: 'HotUpdate' },
          updateStrategy: { maxUnavailable: '10%', canarySoakSeconds: 0 },
        }),
      ),
    );
  const settle = async (applied: ReturnType<typeof configMapSet>[]): Promise<void> => {
    for (const set of applied) await rolledOut(observer, set, podsPerSet);
  };

  const first = await apply();
  await nodes.run(
    ns.name,
    names.flatMap((name) => Array.from({ length: podsPerSet }, () => name)),
  );
  await settle(first);

  await quiet(controller);
  const writesBefore = await writesOf(controller);
  const ms = await timed(async () => settle(await apply()));
  await quiet(controller);
  const writesPerSet = ((await writesOf(controller)) - writesBefore) / setCount;
  if (nodes.agents.some(({ applied }) => applied.length !== 2))
    throw new Error('An agent missed the change, or got it twice.');
  const idleWrites = await writesAtRest(controller);
  const { peak: peakMiB } = await controller.memory();
  await controller.stop();

  await removeWebhooks(cluster.client);
  const { items: pods } = await cluster.client.list(resources.pods, {
    namespace: ns.name,
    trim: ({ metadata }) => ({ name: metadata.name, set: metadata.labels?.app }),
  });
  const podsOf = Map.groupBy(pods, ({ set }) => set);
  const rollOut = async (set: string, revision: string): Promise<void> => {
    const metadata = { namespace: ns.name, name: `${set}-${revision}` };
    const hub = { metadata, binaryData: { bundle: randomBytes(bytes).toString('base64') } };
    await cluster.client.create(resources.configMaps, hub, { metadataOnly: true });
    await pLimit(WRITE_CONCURRENCY).map(podsOf.get(set) ?? [], async ({ name }) => {
      for (const step of [1, 2])
        await ns.patch(resources.pods, name, { metadata: { annotations: { floor: `${revision}.${step}` } } });
    });
  };
  const floorMs = await timed(async () =>
    pLimit(WRITE_CONCURRENCY).map((await apply()) as ConfigMapSet[], (set) =>
      withBareRevision(cluster.client, set, (revision) => rollOut(set.metadata.name, revision)),
    ),
  );
  return { ms, floorMs, writesPerSet, peakMiB, idleWrites };
}

/** Until the old revision has left the hubs, which it does a few seconds after the rollout. */
export async function quiet(controller: ControllerProcess): Promise<void> {
  let before = -1;
  const hasStopped = async (): Promise<boolean> => {
    const last = before;
    before = await writesOf(controller);
    return before === last;
  };
  await eventually(hasStopped, { intervalMs: 4000, timeoutMs: 120_000 });
}

export async function writesAtRest(controller: ControllerProcess): Promise<number> {
  const before = await writesOf(controller);
  await sleep(IDLE_SECONDS * 1000);
  return (await writesOf(controller)) - before;
}

export async function writesOf(controller: ControllerProcess): Promise<number> {
  return (await controller.samples('configmapset_api_requests_total'))
    .filter(({ labels }) => !['get', 'list', 'watch'].includes(labels.verb ?? '') && labels.resource !== 'leases')
    .reduce((sum, { value }) => sum + value, 0);
}
