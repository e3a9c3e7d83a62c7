import { setTimeout as sleep } from 'node:timers/promises';
import { resources, type KubeClient } from '@configmapset/kube';
import { busyboxPod } from '../support/manifests.ts';
import type { TestNamespace } from '../support/namespace.ts';
import { isReady } from '../support/pods.ts';
import { configMapSet } from '../support/sets.ts';
import { atMost, duration, median, timed, type Result } from './figures.ts';
import { Observer } from './until.ts';

const SAMPLES = 15;

/** From the request that creates a pod until it is Ready. Both images are on the node. */
export async function podStart(ns: TestNamespace, client: KubeClient): Promise<Result> {
  await using pods = await Observer.of(client, resources.pods, ns.name);
  await ns.apply(
    configMapSet('app', { data: { 'app.conf': '1' }, containers: [{ name: 'main', mountPath: '/conf' }] }),
  );
  async function start(name: string, optIn: boolean): Promise<number> {
    // kubelet notices containers once a second, and a sample must not fall in step with that.
    await sleep(1000 + Math.random() * 1000);
    const ms = await timed(async () =>
      pods.until(await ns.apply(busyboxPod(name, { optIn, labels: { app: 'app' } })), isReady),
    );
    await ns.kubectl(['delete', 'pod', name]);
    return ms;
  }

  await start('warm-up', true);
  const injected: number[] = [];
  const plain: number[] = [];
  for (let index = 0; index < SAMPLES; index++) {
    injected.push(await start(`injected-${index}`, true));
    plain.push(await start(`plain-${index}`, false));
  }
  return {
    figures: { injectedMs: median(injected), plainMs: median(plain) },
    rows: [
      {
        what: `pod start: median of ${SAMPLES}`,
        ours: duration(median(injected)),
        beside: `not injected: ${duration(median(plain))}`,
        target: atMost((median(injected) - median(plain)) / 1000, 2.2, ' s more'),
      },
    ],
  };
}
