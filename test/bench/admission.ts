import { setTimeout as sleep } from 'node:timers/promises';
import { resources } from '@configmapset/kube';
import pLimit from 'p-limit';
import { startSimulatedCluster, type ControllerProcess } from '../simulated/index.ts';
import { busyboxPod } from '../support/manifests.ts';
import { configMapSet } from '../support/sets.ts';
import { median, spread, timed, type Result } from './figures.ts';

const PODS = 1000;
const CONCURRENCY = 16;

/** A burst of pods through the webhook of a controller that has just started. No node runs them. */
export async function admission(): Promise<Result> {
  await using cluster = await startSimulatedCluster();
  const controller = await cluster.startController();
  const ns = await cluster.namespace('bench');
  await ns.apply(
    configMapSet('app', { data: { 'app.conf': '1' }, containers: [{ name: 'main', mountPath: '/conf' }] }),
  );
  await ns.readySet('app');
  // In its first seconds a set is read live for every pod.
  await sleep(5000);

  async function burst(app: string, optIn: boolean): Promise<number[]> {
    return pLimit(CONCURRENCY).map(Array.from({ length: PODS }).keys(), (index) => {
      const pod = busyboxPod(`${app}-${index}`, { optIn, labels: { app } });
      return timed(() =>
        cluster.client.create(resources.pods, { ...pod, metadata: { ...pod.metadata, namespace: ns.name } }),
      );
    });
  }
  const plain = await burst('plain', false);
  const injected = await burst('app', true);
  const handlerP99Ms = await bucketOfP99(controller);

  return {
    figures: { handlerP99Ms, injectedP50Ms: median(injected), plainP50Ms: median(plain) },
    rows: [
      {
        what: `admission of ${PODS} simulated pods, ${CONCURRENCY} at a time: the handler`,
        ours: `p99 within ${handlerP99Ms} ms`,
        target: { text: 'at most 10 ms', met: handlerP99Ms <= 10 },
      },
      { what: 'the whole request', ours: spread(injected), beside: `not opted in: ${spread(plain)}` },
    ],
  };
}

/** The bound of the histogram's first bucket that holds 99% of the requests. */
async function bucketOfP99(controller: ControllerProcess): Promise<number> {
  const labels = { webhook: 'inject-pod' };
  const count = await controller.metric('configmapset_admission_duration_seconds_count', labels);
  const buckets = await controller.samples('configmapset_admission_duration_seconds_bucket', labels);
  return Number(buckets.find(({ value }) => value >= 0.99 * count)?.labels.le) * 1000;
}
