import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { volumeNames } from '@configmapset/api';
import { resources, type KubeClient, type Pod, type Volume } from '@configmapset/kube';
import { eventually, nodeIp } from '../cluster/index.ts';
import { busyboxPod, configMap } from '../support/manifests.ts';
import type { TestNamespace } from '../support/namespace.ts';
import { configMapSet } from '../support/sets.ts';
import { atMost, duration, median, percentile, spread, type Result } from './figures.ts';
import { nextSwap, volumeDirectory } from './kubelet.ts';
import { observeSets, rolledOut } from './until.ts';

const SAMPLES = 60;
const STOCK_PODS = 20;
/** The edit, the ControllerRevision, the hub and the status. */
const WRITES_BEFORE_POD = 4;
/** kubelet syncs a pod every 60 to 90 s, so a moment in this span is a random one of its cycle. */
const STOCK_CYCLE_MS = 90_000;

/** From an edit until the app hears of it, for one pod. */
export async function latency(ns: TestNamespace, client: KubeClient): Promise<Result> {
  const app = createServer((_request, response) => response.end()).listen(0, nodeIp);
  await once(app, 'listening');
  using _app = { [Symbol.dispose]: () => void app.close() };
  await using sets = await observeSets(client, ns.name);
  const hook = { host: nodeIp, port: (app.address() as AddressInfo).port };
  const set = (value: number): ReturnType<typeof configMapSet> =>
    configMapSet('ours', {
      data: { 'app.conf': String(value) },
      containers: [{ name: 'main', mountPath: '/conf' }],
      effectPolicy: { type: 'PostHook', postHook: { httpGet: [hook] } },
      updateStrategy: { canarySoakSeconds: 0 },
    });
  await ns.applyAll(set(0), busyboxPod('ours'));
  const downward = { path: 'value', fieldRef: { fieldPath: "metadata.annotations['value']" } };
  const annotated = { projected: { sources: [{ downwardAPI: { items: [downward] } }] } };
  await ns.applyAll(mounting('floor', annotated), mounting('stored', annotated), configMap('store', {}));
  const [pod, bare, stored] = await Promise.all([ns.readyPod('ours'), ns.readyPod('floor'), ns.readyPod('stored')]);

  const stockPods = await Promise.all(Array.from({ length: STOCK_PODS }, (_, index) => stockPod(ns, `stock-${index}`)));
  await sleep(5000);

  const stockEdits = Promise.all(stockPods.map((each) => stockEdit(ns, each)));
  const ours: number[] = [];
  const floor: number[] = [];
  const storedFloor: number[] = [];
  const agent: number[] = [];
  for (let value = 1; value <= SAMPLES; value++) {
    await rest();
    const swapped = nextSwap(pod, volumeNames('ours').revisions);
    const called = once(app, 'request').then(() => performance.now());
    const startedAt = performance.now();
    await rolledOut(sets, await ns.apply(set(value)), 1);
    ours.push((await called) - startedAt);
    agent.push((await called) - (await swapped));

    floor.push(await bareChange(ns, bare, value, 0));
    storedFloor.push(await bareChange(ns, stored, value, WRITES_BEFORE_POD));
  }
  const stock = await stockEdits;

  return {
    figures: {
      oursP50Ms: median(ours),
      oursP99Ms: percentile(ours, 99),
      floorP50Ms: median(floor),
      floorP99Ms: percentile(floor, 99),
      stockP50Ms: median(stock),
      swapToHookP50Ms: median(agent),
    },
    rows: [
      {
        what: `one pod: edit to hook, ${SAMPLES} times`,
        ours: spread(ours),
        beside: `a ConfigMap volume, ${STOCK_PODS} pods: p50 ${duration(median(stock))}`,
      },
      {
        what: 'the same',
        ours: `p50 ${duration(median(ours))}`,
        beside: `the floor, annotation to file: ${spread(floor)}; after ${WRITES_BEFORE_POD} other writes: p50 ${duration(median(storedFloor))}`,
        target: atMost(median(ours) / median(floor), 1.25, '×'),
      },
      { what: "the agent's share: swap to hook", ours: spread(agent) },
    ],
  };
}

/**
 * kubelet takes up to a second over each write to a pod, and an update is two. At least two rests lie between a pod's samples.
 * The jitter keeps them out of step with kubelet's ticks of 100 ms.
 */
export function rest(): Promise<void> {
  return sleep(1100 + Math.random() * 200);
}

/** Until kubelet has projected an annotation, which follows that many writes of a ConfigMap. */
async function bareChange(ns: TestNamespace, pod: Pod, value: number, writes: number): Promise<number> {
  await rest();
  const projected = nextSwap(pod, 'conf');
  const startedAt = performance.now();
  for (let write = 0; write < writes; write++)
    await ns.patch(resources.configMaps, 'store', { data: { value: `${value}/${write}` } });
  await ns.patch(resources.pods, pod.metadata.name, { metadata: { annotations: { value: String(value) } } });
  return (await projected) - startedAt;
}

async function stockPod(ns: TestNamespace, name: string): Promise<Pod> {
  await ns.applyAll(configMap(name, { value: 'old' }), mounting(name, { configMap: { name } }));
  return ns.readyPod(name);
}

async function stockEdit(ns: TestNamespace, pod: Pod): Promise<number> {
  await sleep(Math.random() * STOCK_CYCLE_MS);
  const file = `${volumeDirectory(pod, 'configmap', 'conf')}/value`;
  const startedAt = performance.now();
  await ns.apply(configMap(pod.metadata.name, { value: 'new' }));
  const patience = { intervalMs: 250, timeoutMs: 2 * STOCK_CYCLE_MS };
  await eventually(async () => (await readFile(file, 'utf8')) === 'new', patience);
  return performance.now() - startedAt;
}

function mounting(name: string, volume: Omit<Volume, 'name'>): Pod {
  return busyboxPod(name, {
    optIn: false,
    container: { volumeMounts: [{ name: 'conf', mountPath: '/conf' }] },
    spec: { volumes: [{ name: 'conf', ...volume }] },
  });
}
