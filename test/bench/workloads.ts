// What the cases with 30 real pods share.
import { setTimeout as sleep } from 'node:timers/promises';
import {
  WORKLOAD_RESOURCES,
  type Deployment,
  type KubeClient,
  type Resource,
  type Service,
  type StatefulSet,
} from '@configmapset/kube';
import { report } from '../cluster/progress.ts';
import {
  configMap,
  NGINX_CONFIG_DIR,
  nginxConfig,
  nginxDeployment,
  type WorkloadOptions,
} from '../support/manifests.ts';
import type { TestNamespace } from '../support/namespace.ts';
import { configMapSet } from '../support/sets.ts';
import { duration, timed } from './figures.ts';
import { Observer, observeSets, rolledOut } from './until.ts';

export const PODS = 30;
const TRAFFIC = { intervalMs: 50, maxSeconds: 900, maxRequests: 20_000 };

export interface Run {
  ms: number;
  sent: number;
  failed: number;
}

export function describeRun({ ms, sent, failed }: Run): string {
  return sent > 0 ? `${duration(ms)}, ${failed} of ${sent} requests failed` : duration(ms);
}

/** Times the action, under steady requests where there is a Service. */
export async function measureRun(
  ns: TestNamespace,
  front: Service | undefined,
  action: () => Promise<void>,
): Promise<Run> {
  // kubelet is slower with a pod that has just been written to.
  await sleep(2000);
  const traffic = front && (await ns.steadyRequests(front, TRAFFIC));
  const ms = await timed(action);
  const { sent = 0, failures = [] } = (await traffic?.stop()) ?? {};
  for (const failure of failures) report(`  a request failed, in a run of ${duration(ms)}: ${failure}`);
  return { ms, sent, failed: failures.length };
}

/** nginx pods whose `app` is `web`, on the files of a set. */
export class InjectedFleet {
  readonly #ns: TestNamespace;
  readonly #client: KubeClient;
  #version = 0;

  constructor(ns: TestNamespace, client: KubeClient) {
    this.#ns = ns;
    this.#client = client;
  }

  async start(effectPolicy: object): Promise<void> {
    await this.#ns.applyAll(this.#nextSet(effectPolicy, {}), nginxDeployment('web', { replicas: PODS }));
    await this.#ns.readyPods(PODS, undefined, { timeoutMs: 300_000 });
    await this.#ns.readySet('web', PODS);
  }

  /** Until a new revision is current on every pod. */
  async change(front: Service | undefined, effectPolicy: object, updateStrategy: object): Promise<Run> {
    await using sets = await observeSets(this.#client, this.#ns.name);
    return await measureRun(this.#ns, front, async () =>
      rolledOut(sets, await this.#ns.apply(this.#nextSet(effectPolicy, updateStrategy)), PODS),
    );
  }

  #nextSet(effectPolicy: object, updateStrategy: object): ReturnType<typeof configMapSet> {
    return configMapSet('web', {
      data: { 'nginx.conf': nginxConfig(String(this.#version++)) },
      containers: [{ name: 'main', mountPath: NGINX_CONFIG_DIR }],
      effectPolicy,
      updateStrategy,
    });
  }
}

/**
 * The same pods with a ConfigMap volume and no agent. The volume `value` shows the annotation of that name.
 *
 * Their `app` is `plain`, for a Service of their own. conntrack remembers for two minutes where a request that got no
 * answer went, and sends a later one from the same port to the same dead pod.
 */
export class PlainFleet implements AsyncDisposable {
  readonly #ns: TestNamespace;
  readonly #kind: 'Deployment' | 'StatefulSet';
  readonly #observer: Observer<Deployment | StatefulSet>;

  private constructor(
    ns: TestNamespace,
    kind: 'Deployment' | 'StatefulSet',
    observer: Observer<Deployment | StatefulSet>,
  ) {
    this.#ns = ns;
    this.#kind = kind;
    this.#observer = observer;
  }

  /** @param spec further fields of the workload's spec */
  static async start(
    ns: TestNamespace,
    client: KubeClient,
    kind: 'Deployment' | 'StatefulSet',
    spec: object,
    { container }: Pick<WorkloadOptions, 'container'> = {},
  ): Promise<PlainFleet> {
    const resource: Resource<Deployment | StatefulSet> = WORKLOAD_RESOURCES[kind];
    const fleet = new PlainFleet(ns, kind, await Observer.of(client, resource, ns.name));
    const value = { path: 'value', fieldRef: { fieldPath: "metadata.annotations['value']" } };
    const draft = nginxDeployment('plain', {
      replicas: PODS,
      optIn: false,
      container: {
        volumeMounts: [
          { name: 'conf', mountPath: NGINX_CONFIG_DIR },
          { name: 'value', mountPath: '/value' },
        ],
        ...container,
      },
      spec: {
        terminationGracePeriodSeconds: 30,
        volumes: [
          { name: 'conf', configMap: { name: 'plain' } },
          { name: 'value', projected: { sources: [{ downwardAPI: { items: [value] } }] } },
        ],
      },
    });
    await ns.apply(configMap('plain', { 'nginx.conf': nginxConfig('plain') }));
    await fleet.#settled(await ns.apply({ ...draft, kind, spec: draft.spec && { ...draft.spec, ...spec } }));
    return fleet;
  }

  /** `kubectl rollout restart`, until every new pod is available. */
  restart(front: Service | undefined): Promise<Run> {
    return measureRun(this.#ns, front, async () => {
      await this.#ns.kubectl(['rollout', 'restart', `${this.#kind}/plain`]);
      await this.#settled(await this.#ns.get(WORKLOAD_RESOURCES[this.#kind], 'plain'));
    });
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.#observer[Symbol.asyncDispose]();
    await this.#ns.kubectl(['delete', `${this.#kind}/plain`, '--cascade=foreground']);
  }

  #settled(applied: Deployment | StatefulSet): Promise<void> {
    return this.#observer.until(applied, ({ status }) => {
      const { observedGeneration = 0, replicas, updatedReplicas, availableReplicas } = status ?? {};
      const counts = [replicas, updatedReplicas, availableReplicas];
      return observedGeneration >= (applied.metadata.generation ?? 0) && counts.every((count) => count === PODS);
    });
  }
}

/** For a Deployment: one pod at a time, and none beyond its replicas but those that are terminating. */
export const NO_SURGE = { strategy: { rollingUpdate: { maxUnavailable: 1, maxSurge: 0 } } };
