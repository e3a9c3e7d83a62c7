import type { QueryPoller } from '@configmapset/controller/reconciler';
import type { Query, QueryResult } from '@configmapset/core/rollout';
import type { Cluster } from '../model/cluster.ts';
import { isGood } from '../model/revisions.ts';
import type { SimulatedSet } from '../model/set.ts';
import type { Caches } from './caches.ts';

/** Answers one set's queries from the model, a step after they are asked. */
export class Poller implements QueryPoller {
  readonly results = new Map<string, QueryResult>();
  /** A query has yet to be asked for the first time. */
  hasNewQueries = false;
  readonly #cluster: Cluster;
  readonly #set: SimulatedSet;
  readonly #caches: Caches;
  /** The names of the ContainerRecreateRequests that exist. */
  readonly #recreateRequests: Set<string>;
  #queries = new Map<string, Query>();

  constructor(cluster: Cluster, set: SimulatedSet, caches: Caches, recreateRequests: Set<string>) {
    this.#cluster = cluster;
    this.#set = set;
    this.#caches = caches;
    this.#recreateRequests = recreateRequests;
  }

  poll(queries: readonly Query[]): void {
    if (queries.length === 0 && this.#queries.size === 0) return;
    const open = new Map<string, Query>();
    for (const query of queries) {
      this.hasNewQueries ||= !this.#queries.has(query.key);
      open.set(query.key, this.#queries.get(query.key) ?? query);
    }
    this.#queries = open;
    for (const key of this.results.keys()) if (!open.has(key)) this.results.delete(key);
  }

  /** Returns whether a result has changed. */
  step(): boolean {
    this.hasNewQueries = false;
    let changed = false;
    for (const [key, query] of this.#queries) {
      const result = this.#ask(query);
      if (!result || JSON.stringify(result) === JSON.stringify(this.results.get(key))) continue;
      this.results.set(key, result);
      changed = true;
    }
    return changed;
  }

  #ask(query: Query): QueryResult | undefined {
    const { pods, now, outages } = this.#cluster;
    switch (query.kind) {
      case 'agent': {
        const pod = pods.get(query.pod.metadata.name);
        if (!pod?.runs(now)) return { kind: 'trouble', message: 'no route to host' };
        return { kind: 'agent', status: pod.mountOf(this.#set.name).agent.status(pod.uid) };
      }
      case 'admission':
        return { kind: 'agreed' };
      case 'gate':
        return now < outages.gates ? { kind: 'trouble', message: 'HTTP status 503' } : { kind: 'agreed' };
      case 'metric': {
        const errors = isGood(this.#set.object.status?.updateRevision) ? 0 : 1;
        return { kind: 'samples', values: now < outages.metrics ? [] : [errors] };
      }
      case 'node':
        return pods.get(query.pod.metadata.name)?.runs(now) ? { kind: 'agreed' } : undefined;
      case 'preflight':
        if (now < outages.preflights) return { kind: 'blocked', message: 'exceeded quota', isRefused: true };
        return isGood(query.update)
          ? { kind: 'agreed' }
          : { kind: 'failed', message: 'container app exited with code 1' };
      case 'recreate': {
        const pod = pods.get(query.pod.metadata.name);
        if (pod && !this.#recreateRequests.has(query.name)) pod.restartRequested = true;
        this.#recreateRequests.add(query.name);
        return undefined;
      }
      case 'successor': {
        const zone = query.successor.owner.name;
        if (!this.#lacksPod(zone)) this.#caches.refreshPods();
        return { kind: 'successor', coming: this.#lacksPod(zone), sure: true };
      }
    }
  }

  #lacksPod(zone: string): boolean {
    const live = this.#caches.storedPods.filter(
      ({ metadata }) => metadata.labels?.zone === zone && !metadata.deletionTimestamp,
    );
    return live.length < (this.#cluster.replicas[zone] ?? 0);
  }
}
