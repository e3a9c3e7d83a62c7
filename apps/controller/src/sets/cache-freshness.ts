import { configMapSets, type ConfigMapSet } from '@configmapset/api';
import { ApiError } from '@configmapset/kube';
import { BackgroundTask } from '../revisions/background-task.ts';
import type { Ports } from './ports.ts';

/**
 * Whether the cache can be planned on for one set.
 * - `Unknown`: it may lack a write of the controller's own, as for a new leader or after a write that timed out.
 * - `Listing`: a list is under way, and the set is requeued when it is done.
 * - `Live`: it has just been brought up to the present.
 * - `Cached`: it has every write of the controller's own, but may lag behind kubelet's.
 */
export type Freshness = 'Unknown' | 'Listing' | 'Live' | 'Cached';

export class CacheFreshness {
  readonly #ports: Ports;
  readonly #listing: BackgroundTask<true>;
  #hasOwnWrites = false;

  constructor(ports: Ports) {
    this.#ports = ports;
    this.#listing = new BackgroundTask(ports.requeue);
  }

  /** `Live` is returned once for each list. The failure of a list is thrown. */
  take(): Freshness {
    if (this.#listing.isUnderWay) return 'Listing';
    if (!this.#listing.take()) return this.#hasOwnWrites ? 'Cached' : 'Unknown';
    this.#hasOwnWrites = true;
    return 'Live';
  }

  invalidate(): void {
    this.#hasOwnWrites = false;
  }

  /** Reads the set and its pods from the API server into the cache, in the background. */
  startList(set: ConfigMapSet): void {
    this.#listing.start(this.#list(set));
  }

  async #list(set: ConfigMapSet): Promise<true> {
    const { metadata, spec, status } = set;
    const { client, caches, livePods, workloads, requeue } = this.#ports;
    // Under load, sets share one list request. A set with no revision does not wait: pods under admission wait for it.
    const patienceMs = (): number => (status?.updateRevision ? requeue.lagMs() : 0);
    const [live] = await Promise.all([
      client.get(configMapSets, metadata, { metadataOnly: true }),
      livePods.refresh(metadata.namespace, spec.selector ?? workloads.selectorOf(set), patienceMs),
    ]);
    if (live?.metadata.resourceVersion === metadata.resourceVersion) return true;
    const changed = live && (await client.get(configMapSets, metadata));
    if (!changed) throw new ApiError(`get ConfigMapSet ${metadata.name}`, { code: 404, message: 'it is gone' });
    caches.sets.record(changed);
    return true;
  }
}
