import { randomBytes } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { type KubeClient, type KubeObject, type Resource, resources } from '@configmapset/kube';
import { eventually } from '../cluster/index.ts';
import { type ControllerProcess, startSimulatedCluster } from '../simulated/index.ts';
import { configMap, secret } from '../support/manifests.ts';
import type { TestNamespace } from '../support/namespace.ts';
import { applyRecorded, CONFIG_MAPS, SECRETS, stamps, workload } from '../support/triggers.ts';
import { atMost, type Result, round, type Row } from './figures.ts';

/** Half of them ConfigMaps, half Secrets. */
const OBJECTS = 10_000;
const OBJECT_BYTES = 20 * 1024;
const WORKLOADS = 10;
const SETTLE_MS = 120_000;

/** What ConfigMaps and Secrets that no workload asks for cost the controller. */
export async function triggersMemory(): Promise<Result> {
  await using cluster = await startSimulatedCluster(['triggers.secrets=true', 'triggers.reloaderAnnotations=true']);
  const ns = await cluster.namespace('bench');
  async function settledMiB(controller: ControllerProcess): Promise<number> {
    await restartAll(ns);
    await sleep(SETTLE_MS);
    return (await controller.memory()).rss;
  }

  const first = await cluster.startController();
  const annotations = { [CONFIG_MAPS]: 'config', [SECRETS]: 'token' };
  const workloads = Array.from({ length: WORKLOADS }, (_, index) => workload(`web-${index}`, annotations));
  await applyRecorded(ns, configMap('config', { k: '0' }), secret('token', { k: '0' }), ...workloads);
  const baselineMiB = await settledMiB(first);
  await createUnrelated(ns, cluster.client);
  const whileRunningMiB = await settledMiB(first);
  await first.stop();
  const atStartMiB = await settledMiB(await cluster.startController());

  const row = (what: string, mebibytes: number): Row => ({
    what,
    ours: `${round(mebibytes)} MiB`,
    beside: `with none: ${round(baselineMiB)} MiB`,
    target: atMost(mebibytes - baselineMiB, 30, ' MiB more'),
  });
  return {
    figures: { baselineMiB, whileRunningMiB, atStartMiB },
    rows: [
      row('controller: 10,000 unrelated ConfigMaps and Secrets, made while it runs', whileRunningMiB),
      row('the same, there when it starts', atStartMiB),
    ],
  };
}

/** A watch delivers in order, so a restart for each kind's last write shows that the earlier ones have arrived. */
async function restartAll(ns: TestNamespace): Promise<void> {
  for (const source of [configMap, secret]) {
    const before = await stamps(ns);
    await ns.apply(source(source === secret ? 'token' : 'config', { k: randomBytes(8).toString('hex') }));
    const restarted = async (): Promise<boolean> =>
      Object.entries(await stamps(ns)).filter(([name, stamp]) => stamp !== before[name]).length === WORKLOADS;
    await eventually(restarted, { intervalMs: 500, timeoutMs: 180_000 });
  }
}

/** In the workloads' own namespace, each with the copy of itself that `kubectl apply` leaves. */
async function createUnrelated(ns: TestNamespace, client: KubeClient): Promise<void> {
  const indexes = Array.from({ length: OBJECTS }).keys();
  const createRest = async (): Promise<void> => {
    for (const index of indexes) {
      const [resource, make]: [Resource, typeof secret] =
        index % 2 ? [resources.secrets, secret] : [resources.configMaps, configMap];
      const object: KubeObject = make(`unrelated-${index}`, { k: randomBytes(OBJECT_BYTES / 2).toString('hex') });
      const annotations = { 'kubectl.kubernetes.io/last-applied-configuration': JSON.stringify(object) };
      const metadata = { ...object.metadata, namespace: ns.name, annotations };
      await client.create(resource, { ...object, metadata }, { metadataOnly: true });
    }
  };
  await Promise.all(Array.from({ length: 4 }, createRest));
}
