import { isApiError } from './api-error.ts';
import { type Backoff, backoffMs, pause } from './backoff.ts';
import type { KubeClient } from './client.ts';
import { type CollectionOptions, type List, METADATA_KIND, type WatchEvent } from './collections.ts';
import { keyOf } from './key.ts';
import type { Log } from './log.ts';
import { type ChangeHandler, ObjectCache, type CacheEntry } from './object-cache.ts';
import type { KubeObject } from './objects.ts';
import type { Resource } from './resources.ts';
import { matchesSelector, type Selector, selectorToString } from './selector.ts';
import type { CallOptions } from './transport.ts';

export interface InformerOptions<T, Kept = T> {
  /** Absent: all namespaces. */
  namespace?: string | undefined;
  /** Only the object of this name, which RBAC can grant with `resourceNames`. */
  name?: string | undefined;
  labelSelector?: Selector | undefined;
  /** The server sends nothing of an object but its metadata. */
  metadataOnly?: boolean | undefined;
  /**
   * What to keep of an object; undefined keeps nothing. It must depend on the object alone, must not change it, and
   * must keep the labels by which `refresh` selects.
   */
  trim?: ((object: T) => Kept | undefined) | undefined;
  /**
   * Whether to keep an object at all. Unlike `trim`, its answer may change with time. When it widens, `refresh` brings
   * in what was passed over. When it narrows, an object stays until its next change.
   */
  keeps?: ((object: T) => boolean) | undefined;
  /** Hears of each change that the watch shows, also of an object that `trim` does not keep. */
  onEvent?: ((object: T, isDeleted: boolean) => void) | undefined;
  /** Called after each list of everything: `onEvent` may have missed changes before it. */
  onList?: (() => void) | undefined;
  pageSize?: number | undefined;
  /** The longest that one watch request lasts. A dead connection is noticed a quarter later. Default 30. */
  watchSeconds?: number | undefined;
  backoff?: Backoff | undefined;
  log?: Log | undefined;
}

const BACKOFF = { firstMs: 250, maxMs: 10_000 };
/** A watch that ends sooner counts as a failure, so that a server that hangs up at once is not hammered. */
const STEADY_WATCH_MS = 500;

/**
 * A cache of one resource, which follows the cluster from `start` to `stop` through any failure. Its objects are
 * shared, so never change one. An object keeps its identity for as long as its resourceVersion.
 */
export class Informer<T extends KubeObject, Kept extends KubeObject = T> {
  readonly #client: KubeClient;
  readonly #resource: Resource<T>;
  readonly #options: InformerOptions<T, Kept>;
  readonly #cache = new ObjectCache<Kept>((before, after) => this.#notify(before, after));
  readonly #handlers = new Set<ChangeHandler<Kept>>();
  readonly #stopping = new AbortController();
  readonly #firstList = Promise.withResolvers<void>();
  /** For each refresh under way, the keys of the objects that the watch has told of meanwhile. */
  readonly #heard = new Set<Set<string>>();
  #running: Promise<void> | undefined;
  #relisting: Promise<void> | undefined;
  #aliveAt = performance.now();
  #retriedAt = -Infinity;

  constructor(client: KubeClient, resource: Resource<T>, options: InformerOptions<T, Kept> = {}) {
    this.#client = client;
    this.#resource = resource;
    this.#options = options;
  }

  /** Resolves once the first list is in the cache, which it never is if the informer is stopped before. */
  get synced(): Promise<void> {
    return this.#firstList.promise;
  }

  get hasSynced(): boolean {
    return this.#cache.position !== '';
  }

  /** The time since the API server last proved the cache current. In good health it stays near `watchSeconds`. */
  get silenceMs(): number {
    return performance.now() - this.#aliveAt;
  }

  /** The time since it last had to try again. The API server may have been away until then. */
  get steadyMs(): number {
    return Math.max(0, performance.now() - this.#retriedAt);
  }

  get size(): number {
    return this.#cache.size;
  }

  start(): this {
    this.#running ??= this.#run();
    return this;
  }

  async stop(): Promise<void> {
    this.#stopping.abort();
    await this.#running;
  }

  /** An object outside any namespace has the namespace undefined. */
  get(namespace: string | undefined, name: string): Kept | undefined {
    return this.#cache.get(namespace ?? '', name);
  }

  /** Without a namespace, all objects. */
  list(namespace?: string): Kept[] {
    return this.#cache.list(namespace);
  }

  /** The handler hears of each change from now on, those of the first list included. Returns its removal. */
  onChange(handler: ChangeHandler<Kept>): () => void {
    this.#handlers.add(handler);
    return () => void this.#handlers.delete(handler);
  }

  /** Takes in the reply to a write (not a dry run) or to a live read, unless the cache knows better already. */
  record(object: T): void {
    const { namespace, name, labelSelector = {}, metadataOnly } = this.#options;
    const { metadata } = object;
    if (object.kind === METADATA_KIND && !metadataOnly) {
      throw new TypeError(`Cannot record only the metadata of ${this.#resource.kind} ${metadata.name} as the whole`);
    }
    if ((namespace && namespace !== metadata.namespace) || (name && name !== metadata.name)) return;
    this.#cache.record(this.#toEntry(object, matchesSelector(labelSelector, metadata.labels)));
  }

  /**
   * Merges a live list into the cache. Afterwards the cache is, for that namespace (absent: all) and selector, at
   * least as new as the cluster was at the call. An object that has lost the selected labels may be absent until the
   * watch brings it back.
   */
  async refresh(namespace?: string, selector?: Selector, options: CallOptions = {}): Promise<void> {
    const own = this.#options.namespace;
    if (own && namespace && own !== namespace) return;
    // A list of everything that began before `keeps` widened would remove what this one adds.
    if (this.#options.keeps) await this.#relisting?.catch(() => undefined);
    const heard = new Set<string>();
    this.#heard.add(heard);
    try {
      const { items, resourceVersion } = await this.#list({ ...options, ...this.#collection(namespace, selector) });
      this.#cache.merge({ namespace: namespace || undefined, selector, version: resourceVersion, entries: items });
      // The cache ignores a list that the watch has overtaken, but the watch does not repeat what was passed over.
      if (this.#options.keeps && this.#heard.has(heard))
        this.#cache.backfill(items.filter((entry) => !heard.has(keyOf(entry))));
    } finally {
      this.#heard.delete(heard);
    }
  }

  async #run(): Promise<void> {
    const { signal } = this.#stopping;
    let mustList = true;
    let failures = 0;
    while (!signal.aborted) {
      let watchedFrom = Infinity;
      let waitMs = 0;
      try {
        if (mustList) await (this.#relisting = this.#relist());
        mustList = false;
        watchedFrom = performance.now();
        await this.#watch();
      } catch (error) {
        if (signal.aborted) return;
        const expired = isApiError(error) && (error.code === 410 || error.hasCause('ResourceVersionTooLarge'));
        mustList ||= expired;
        if (!expired) this.#retriedAt = performance.now();
        if (isApiError(error)) waitMs = (error.retryAfterSeconds ?? 0) * 1000;
        const fields = { resource: this.#resource.plural, error: String(error) };
        this.#options.log?.[expired ? 'debug' : 'warn'](fields, 'The watch was interrupted and will resume');
      }
      failures = performance.now() - watchedFrom >= STEADY_WATCH_MS ? 0 : failures + 1;
      if (failures > 0) {
        waitMs += backoffMs(this.#options.backoff ?? BACKOFF, failures);
        this.#retriedAt = performance.now() + waitMs;
      }
      await pause(waitMs, signal);
    }
  }

  async #relist(): Promise<void> {
    const { items, resourceVersion } = await this.#list({ ...this.#collection(), signal: this.#stopping.signal });
    this.#cache.restart(resourceVersion, items);
    // The watch has a gap, so what it has not told of may have changed too.
    this.#heard.clear();
    this.#aliveAt = performance.now();
    this.#firstList.resolve();
    this.#options.onList?.();
  }

  #list(options: CollectionOptions): Promise<List<CacheEntry<Kept>>> {
    const trim = (object: T): CacheEntry<Kept> | undefined => {
      const entry = this.#toEntry(object, true);
      return entry.object && entry;
    };
    return this.#client.list(this.#resource, { ...options, pageSize: this.#options.pageSize, trim });
  }

  async #watch(): Promise<void> {
    const startedAt = performance.now();
    await this.#client.watch(this.#resource, {
      ...this.#collection(),
      signal: this.#stopping.signal,
      resourceVersion: this.#cache.position,
      timeoutSeconds: Math.ceil((this.#options.watchSeconds ?? 30) * (1 - Math.random() / 4)),
      onEvent: (event) => this.#follow(event),
    });
    if (performance.now() - startedAt >= STEADY_WATCH_MS) this.#aliveAt = performance.now();
    this.#cache.advance(this.#cache.position);
  }

  #follow({ type, object }: WatchEvent<T>): void {
    const version = object.metadata.resourceVersion;
    if (!version) throw new Error(`A ${type} event on ${this.#resource.plural} has no resourceVersion`);
    if (type === 'BOOKMARK') this.#cache.advance(version);
    else {
      this.#cache.follow(this.#toEntry(object, type !== 'DELETED'));
      for (const heard of this.#heard) heard.add(keyOf(object.metadata));
      this.#options.onEvent?.(object, type === 'DELETED');
    }
    this.#aliveAt = performance.now();
  }

  #collection(namespace?: string, selector: Selector = {}): CollectionOptions {
    const { name, labelSelector = {}, metadataOnly } = this.#options;
    return {
      namespace: namespace || this.#options.namespace,
      labelSelector: [labelSelector, selector].map(selectorToString).filter(Boolean).join(','),
      fieldSelector: name && `metadata.name=${name}`,
      metadataOnly,
    };
  }

  #toEntry(object: T, present: boolean): CacheEntry<Kept> {
    const { namespace = '', name, resourceVersion: version = '', labels } = object.metadata;
    return { namespace, name, version, labels, object: present ? this.#trim(object) : undefined };
  }

  #trim(object: T): Kept | undefined {
    const { trim, keeps, log } = this.#options;
    try {
      if (keeps?.(object) === false) return undefined;
      return trim ? trim(object) : (object as unknown as Kept);
    } catch (err) {
      // One odd object must not freeze the cache for all the others.
      const { namespace, name } = object.metadata;
      log?.error({ err, resource: this.#resource.plural, namespace, name }, 'Cannot trim an object; it is left out');
      return undefined;
    }
  }

  #notify(before: Kept | undefined, after: Kept | undefined): void {
    for (const handler of this.#handlers) {
      try {
        handler(before, after);
      } catch (err) {
        this.#options.log?.error({ err, resource: this.#resource.plural }, 'A change handler failed');
      }
    }
  }
}
