import { setTimeout as sleep } from 'node:timers/promises';
import { resources, type Deployment, type KubeClient, type Service } from '@configmapset/kube';
import { report } from '../cluster/progress.ts';
import { configMap, NGINX_CONFIG_DIR, nginxConfig, nginxDeployment, service } from '../support/manifests.ts';
import type { TestNamespace } from '../support/namespace.ts';
import { configMapSet } from '../support/sets.ts';
import { atLeast, atMost, duration, median, timed, type Result } from './figures.ts';
import { Observer, observeSets, rolledOut } from './until.ts';

const PODS = 30;
const RUNS = 20;
const HOOK = { type: 'PostHook', postHook: { signal: [{ process: 'nginx' }] } };
const TRAFFIC = { intervalMs: 50, maxSeconds: 900, maxRequests: 20_000 };

interface Run {
  ms: number;
  sent: number;
  failed: number;
}

/** One change through a fleet of nginx pods, one pod at a time, under steady requests. */
export async function fleet(ns: TestNamespace, client: KubeClient): Promise<Result> {
  const front = await ns.apply(service('web'));
  const restart = await rolloutRestart(ns, client, front);

  await using sets = await observeSets(client, ns.name);
  let version = 0;
  const set = (effectPolicy: object, updateStrategy: object): ReturnType<typeof configMapSet> =>
    configMapSet('web', {
      data: { 'nginx.conf': nginxConfig(String(version++)) },
      containers: [{ name: 'main', mountPath: NGINX_CONFIG_DIR }],
      effectPolicy,
      updateStrategy,
    });
  const change = async (effectPolicy: object, updateStrategy: object): Promise<Run> => {
    await sleep(2000);
    return underTraffic(ns, front, async () =>
      rolledOut(sets, await ns.apply(set(effectPolicy, updateStrategy)), PODS),
    );
  };
  await ns.applyAll(set(HOOK, {}), nginxDeployment('web', { replicas: PODS }));
  await ns.readyPods(PODS, undefined, { timeoutMs: 300_000 });

  const runs: Run[] = [];
  while (runs.length < RUNS) runs.push(await change(HOOK, { canarySoakSeconds: 0 }));
  const withCanary = await change(HOOK, {});
  const inPlace = await change({ type: 'ReStart' }, {});

  const times = runs.map(({ ms }) => ms);
  const [typical, worst] = [median(times), Math.max(...times)];
  const sum = (field: 'sent' | 'failed'): number => runs.reduce((total, run) => total + run[field], 0);
  const show = ({ ms, sent, failed }: Run): string => `${duration(ms)}, ${failed} of ${sent} requests failed`;
  const beside = `kubectl rollout restart: ${show(restart)}`;
  return {
    figures: {
      postHookMedianMs: typical,
      postHookWorstMs: worst,
      postHookFailedRequests: sum('failed'),
      withCanaryMs: withCanary.ms,
      reStartMs: inPlace.ms,
      rolloutRestartMs: restart.ms,
    },
    rows: [
      {
        what: `${PODS} pods, PostHook, no canary: median of ${RUNS}`,
        ours: duration(typical),
        beside,
        target: atLeast(restart.ms / typical, 8, '× faster'),
      },
      { what: 'the worst of them', ours: duration(worst), target: atMost(worst / typical, 2, '× the median') },
      {
        what: 'their requests',
        ours: `${sum('failed')} of ${sum('sent')} failed`,
        target: { text: 'none fails', met: sum('failed') === 0 },
      },
      { what: 'PostHook with the default canary', ours: show(withCanary), beside },
      { what: 'ReStart with default settings', ours: show(inPlace), beside },
    ],
  };
}

/** The same app with a plain ConfigMap volume and no agent, at the same budget. */
async function rolloutRestart(ns: TestNamespace, client: KubeClient, front: Service): Promise<Run> {
  await using deployments = await Observer.of(client, resources.deployments, ns.name);
  const settled = (applied: Deployment): Promise<void> =>
    deployments.until(applied, ({ status = {} }) => {
      const { observedGeneration = 0, replicas, updatedReplicas, availableReplicas } = status;
      const counts = [replicas, updatedReplicas, availableReplicas];
      return observedGeneration >= (applied.metadata.generation ?? 0) && counts.every((count) => count === PODS);
    });
  const plain = nginxDeployment('plain', {
    replicas: PODS,
    optIn: false,
    labels: { app: 'web' },
    container: { volumeMounts: [{ name: 'conf', mountPath: NGINX_CONFIG_DIR }] },
    spec: { volumes: [{ name: 'conf', configMap: { name: 'plain' } }] },
  });
  const strategy = { rollingUpdate: { maxUnavailable: 1, maxSurge: 0 } };
  await ns.apply(configMap('plain', { 'nginx.conf': nginxConfig('plain') }));
  await settled(await ns.apply({ ...plain, spec: plain.spec && { ...plain.spec, strategy } }));

  const run = await underTraffic(ns, front, async () => {
    await ns.kubectl(['rollout', 'restart', 'deployment/plain']);
    await settled(await ns.get(resources.deployments, 'plain'));
  });
  await ns.kubectl(['delete', 'deployment/plain', '--cascade=foreground']);
  return run;
}

async function underTraffic(ns: TestNamespace, front: Service, action: () => Promise<void>): Promise<Run> {
  const traffic = await ns.steadyRequests(front, TRAFFIC);
  const ms = await timed(action);
  const { sent, failures } = await traffic.stop();
  for (const failure of failures) report(`  a request failed, in a run of ${duration(ms)}: ${failure}`);
  return { ms, sent, failed: failures.length };
}
