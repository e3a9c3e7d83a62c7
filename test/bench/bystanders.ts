import { randomBytes } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { type KubeClient, type KubeObject, type Resource, resources } from '@configmapset/kube';
import pLimit from 'p-limit';
import { eventually } from '../cluster/index.ts';
import { type ControllerProcess, startSimulatedCluster } from '../simulated/index.ts';
import { busyboxPod, configMap, secret } from '../support/manifests.ts';
import type { TestNamespace } from '../support/namespace.ts';
import { configMapSet } from '../support/sets.ts';
import { applyRecorded, CONFIG_MAPS, SECRETS, stamps, workload } from '../support/triggers.ts';
import { atMost, type Result, round, type Row } from './figures.ts';

const PODS = 50_000;
/** Of ConfigMaps, and of Secrets. */
const SOURCES = 10_000;
const SETTLE_MS = 45_000;

/** What objects that have not opted in cost the controller, with every feature on, in a namespace that it works in. */
export async function bystanders(): Promise<Result> {
  const features = ['secrets.enabled=true', 'triggers.secrets=true', 'triggers.reloaderAnnotations=true'];
  await using cluster = await startSimulatedCluster(features);
  const ns = await cluster.namespace('bench');
  async function settledMiB(controller: ControllerProcess): Promise<number> {
    await awaitWatches(ns);
    await sleep(SETTLE_MS);
    return (await controller.memory()).rss;
  }

  const first = await cluster.startController();
  const triggered = workload('web', { [CONFIG_MAPS]: 'config', [SECRETS]: 'token' });
  await applyRecorded(ns, configMap('config', { k: '0' }), secret('token', { k: '0' }), triggered);
  await ns.apply(configMapSet('app', { data: { k: '0' }, containers: [{ name: 'main', mountPath: '/conf' }] }));
  const baselineMiB = await settledMiB(first);
  await createBystanders(ns.name, cluster.client);
  const whileRunningMiB = await settledMiB(first);
  await first.stop();
  const atStartMiB = await settledMiB(await cluster.startController());

  const row = (what: string, mebibytes: number): Row => ({
    what,
    ours: `${round(mebibytes)} MiB`,
    beside: `with none: ${round(baselineMiB)} MiB`,
    target: atMost(mebibytes - baselineMiB, 20, ' MiB more'),
  });
  return {
    figures: { baselineMiB, whileRunningMiB, atStartMiB },
    rows: [
      row(
        'the controller beside 50,000 pods, 10,000 ConfigMaps and 10,000 Secrets, made while it runs',
        whileRunningMiB,
      ),
      row('the same, there when it starts', atStartMiB),
    ],
  };
}

/** A watch delivers in order, so the controller's answer to each kind's last write shows that the earlier ones have arrived. */
async function awaitWatches(ns: TestNamespace): Promise<void> {
  const patience = { intervalMs: 500, timeoutMs: 180_000 };
  for (const source of [configMap, secret]) {
    const { web: before } = await stamps(ns);
    await ns.apply(source(source === secret ? 'token' : 'config', { k: randomBytes(8).toString('hex') }));
    await eventually(async () => (await stamps(ns)).web !== before, patience);
  }
  const { uninjectedReplicas = 0 } = (await ns.setWhere('app', () => true, patience)).status ?? {};
  await ns.apply(busyboxPod(`app-${uninjectedReplicas}`, { optIn: false, labels: { app: 'app' } }));
  await ns.setWhere('app', ({ status }) => status?.uninjectedReplicas === uninjectedReplicas + 1, patience);
}

/** Each source has 2 KiB, and the copy of itself that `kubectl apply` leaves. */
async function createBystanders(namespace: string, client: KubeClient): Promise<void> {
  const createAll = (count: number, resource: Resource, make: (name: string) => KubeObject): Promise<unknown> =>
    pLimit(16).map(Array.from({ length: count }).keys(), async (index) => {
      const object = make(`unrelated-${index}`);
      await client.create(resource, { ...object, metadata: { ...object.metadata, namespace } }, { metadataOnly: true });
    });
  const applied =
    (make: typeof secret) =>
    (name: string): KubeObject => {
      const object = make(name, { k: randomBytes(1024).toString('hex') });
      const annotations = { 'kubectl.kubernetes.io/last-applied-configuration': JSON.stringify(object) };
      return { ...object, metadata: { name, labels: { app: name }, annotations } };
    };
  await createAll(PODS, resources.pods, (name) => busyboxPod(name, { optIn: false }));
  await createAll(SOURCES, resources.configMaps, applied(configMap));
  await createAll(SOURCES, resources.secrets, applied(secret));
}
