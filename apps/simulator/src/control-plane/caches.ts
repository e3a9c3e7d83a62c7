import { createSecretKey } from 'node:crypto';
import type { ConfigMapSet } from '@configmapset/api';
import type { Ports } from '@configmapset/controller/reconciler';
import { managedPodOf, trimNode, trimPod, type ManagedPod } from '@configmapset/core/rollout';
import type { Node, Pod, PodDisruptionBudget } from '@configmapset/kube';
import type { Cluster } from '../model/cluster.ts';

/** `createHmac` takes a KeyObject as it takes bytes, and several times as fast. */
export const KEY = createSecretKey(Buffer.from('simulation')) as unknown as Uint8Array;

interface CachedPod {
  stored: Pod;
  trimmed?: Pod;
  /** By set. */
  managed: Record<string, ManagedPod>;
}

/** One leader's caches. They show the cluster as it was at the last {@link catchUp}, and the replies recorded since. */
export class Caches {
  readonly ports: Ports['caches'];
  readonly #cluster: Cluster;
  /** Requeues one set, or all. */
  readonly #wake: (set?: string) => void;
  readonly #sets = new Map<string, ConfigMapSet>();
  readonly #pods = new Map<string, CachedPod>();
  readonly #nodes = new Map<string, Node>();
  #budget?: PodDisruptionBudget;
  #version = -1;

  constructor(cluster: Cluster, wake: (set?: string) => void) {
    this.#cluster = cluster;
    this.#wake = wake;
    this.ports = {
      sets: { get: (_, name) => this.#sets.get(name), record: (set) => this.#recordSet(set) },
      pods: {
        get: (_, name) => mapDefined(this.#pods.get(name), trimmedOf),
        list: () => Array.from(this.#pods.values(), trimmedOf),
        record: (pod) => this.#recordPod(pod),
      },
      nodes: { get: (_, name) => mapDefined(this.#nodes.get(name), trimNode) },
      services: { list: () => cluster.services },
      disruptionBudgets: { list: () => (this.#budget ? [this.#budget] : []) },
    };
  }

  get isBehind(): boolean {
    return this.#version !== this.#cluster.version || this.#budget !== this.#cluster.budget?.object;
  }

  get storedPods(): Pod[] {
    return Array.from(this.#pods.values(), ({ stored }) => stored);
  }

  podsOf(set: string): ManagedPod[] {
    const pods = [];
    for (const pod of this.#pods.values()) pods.push((pod.managed[set] ??= managedPodOf(trimmedOf(pod), set, KEY)));
    return pods;
  }

  /** The watches deliver all that has happened. */
  catchUp(): void {
    if (!this.isBehind) return;
    const { sets, pods, budget, version } = this.#cluster;
    this.#version = version;
    for (const { object } of sets) this.#recordSet(object);
    this.refreshPods();
    for (const { uid, node } of pods.values()) {
      if (this.#nodes.get(uid) === node) continue;
      this.#nodes.set(uid, node);
      this.#wake();
    }
    if (this.#budget === budget?.object) return;
    this.#budget = budget?.object;
    for (const [name, { status }] of this.#sets)
      if (!status?.conditions?.some((each) => each.type === 'Ready' && each.status === 'True')) this.#wake(name);
  }

  /** A live list. Nodes and budgets stay as stale as they were, but a node is older than any pod on it. */
  refreshPods(): void {
    const cluster = this.#cluster;
    for (const { uid, object, node } of cluster.pods.values()) {
      this.#recordPod(object);
      if (!this.#nodes.has(uid)) this.#nodes.set(uid, node);
    }
    for (const { object } of cluster.terminating.keys()) this.#recordPod(object);
    for (const uid of this.#pods.keys()) if (!cluster.find(uid) && this.#pods.delete(uid)) this.#wake();
  }

  #recordSet(set: ConfigMapSet): void {
    const { name } = set.metadata;
    if (!isNewer(set, this.#sets.get(name))) return;
    this.#sets.set(name, set);
    this.#wake(name);
  }

  #recordPod(pod: Pod): void {
    const { name } = pod.metadata;
    if (!isNewer(pod, this.#pods.get(name)?.stored)) return;
    this.#pods.set(name, { stored: pod, managed: {} });
    this.#wake();
  }
}

function isNewer<T extends Pod | ConfigMapSet>(object: T, cached: T | undefined): boolean {
  return object !== cached && Number(object.metadata.resourceVersion) > Number(cached?.metadata.resourceVersion ?? 0);
}

function trimmedOf(pod: CachedPod): Pod {
  return (pod.trimmed ??= trimPod(pod.stored));
}

function mapDefined<T, U>(value: T | undefined, map: (value: T) => U): U | undefined {
  return value === undefined ? undefined : map(value);
}
