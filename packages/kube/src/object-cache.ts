import { keyOf } from './key.ts';
import type { KubeObject } from './objects.ts';
import { matchesSelector, type Selector, selectorToString } from './selector.ts';

/** An object at one resourceVersion. Without `object` it is deleted there, or not to be kept. */
export interface CacheEntry<T> {
  namespace: string;
  name: string;
  version: string;
  object: T | undefined;
  /** Those from before trimming. */
  labels: Record<string, string> | undefined;
}

/** Everything that a namespace (absent: all) and a selector held at one resourceVersion. */
export interface Snapshot<T> {
  namespace?: string | undefined;
  selector?: Selector | undefined;
  version: string;
  entries: CacheEntry<T>[];
}

/** `before` is undefined for a new object, `after` for one that is gone. */
export type ChangeHandler<T> = (before: T | undefined, after: T | undefined) => void;

type Scope = Omit<Snapshot<never>, 'entries'>;

/** The API server writes a resourceVersion as a decimal number of any length, which grows with each write. */
export function isNewer(version: string, other: string): boolean {
  return version.length === other.length ? version > other : version.length > other.length;
}

/**
 * Merges a watch with what is learnt beside it, so that no object ever goes back in time.
 *
 * The watch has told everything up to `position`, so older news is dropped. Of what is known beyond it, an object
 * carries its own version; an absence is remembered as a tombstone or as the scope of a snapshot, until the watch
 * has caught up.
 */
export class ObjectCache<T extends KubeObject> {
  readonly #namespaces = new Map<string, Map<string, { object: T; version: string }>>();
  readonly #tombstones = new Map<string, string>();
  readonly #scopes = new Map<string, Scope>();
  readonly #onChange: ChangeHandler<T>;
  #position = '';
  #size = 0;

  /** `onChange` is called once all that arrived together is in the cache. */
  constructor(onChange: ChangeHandler<T>) {
    this.#onChange = onChange;
  }

  get position(): string {
    return this.#position;
  }

  get size(): number {
    return this.#size;
  }

  get(namespace: string, name: string): T | undefined {
    return this.#namespaces.get(namespace)?.get(name)?.object;
  }

  list(namespace?: string): T[] {
    if (namespace === undefined) return [...this.#namespaces.keys()].flatMap((each) => this.list(each));
    return Array.from(this.#namespaces.get(namespace)?.values() ?? [], ({ object }) => object);
  }

  /** The watch's next event. */
  follow(entry: CacheEntry<T>): void {
    this.#position = entry.version;
    this.#apply(entry, entry.version, this.#onChange);
  }

  /** The watch has nothing more to tell up to this version. */
  advance(version: string): void {
    this.#position = version;
    for (const [key, gone] of this.#tombstones) if (!isNewer(gone, version)) this.#tombstones.delete(key);
    for (const [key, scope] of this.#scopes) if (!isNewer(scope.version, version)) this.#scopes.delete(key);
  }

  /** One object, seen beside the watch. */
  record(entry: CacheEntry<T>): void {
    if (isNewer(entry.version, this.#position)) this.#apply(entry, entry.version, this.#onChange);
  }

  /** A list, taken beside the watch. */
  merge(snapshot: Snapshot<T>): void {
    const { namespace, selector = {}, version, entries } = snapshot;
    if (isNewer(this.#position, version)) return;
    const changes: Parameters<ChangeHandler<T>>[] = [];
    const collect: ChangeHandler<T> = (...change) => changes.push(change);

    for (const entry of entries) this.#apply(entry, version, collect);
    const listed = new Set(entries.map(keyOf));
    for (const each of namespace === undefined ? this.#namespaces.keys() : [namespace]) {
      for (const [name, cached] of this.#namespaces.get(each) ?? []) {
        if (listed.has(keyOf({ namespace: each, name })) || isNewer(cached.version, version)) continue;
        if (matchesSelector(selector, cached.object.metadata.labels)) this.#remove(each, name, cached.version, collect);
      }
    }

    const key = `${namespace ?? ''}/${selectorToString(selector)}`;
    if (isNewer(version, this.#scopes.get(key)?.version ?? '')) this.#scopes.set(key, { namespace, selector, version });
    for (const change of changes) this.#onChange(...change);
  }

  /** Objects that the cache may have passed over, and that are known to be unchanged up to the watch's position. */
  backfill(entries: readonly CacheEntry<T>[]): void {
    for (const entry of entries)
      if (!isNewer(entry.version, this.#position)) this.#apply(entry, this.#position, this.#onChange);
  }

  /** A list of everything, from which the watch starts afresh. */
  restart(version: string, entries: CacheEntry<T>[]): void {
    // Only a cluster restored from a backup lists an older state than it has shown, and then no version compares.
    if (isNewer(this.#position, version)) {
      this.#position = '';
      this.#tombstones.clear();
      this.#scopes.clear();
      for (const byName of this.#namespaces.values()) for (const cached of byName.values()) cached.version = '';
    }
    this.merge({ version, entries });
    this.advance(version);
  }

  /** `asOf` is the latest version at which the entry is known to have been true. */
  #apply(entry: CacheEntry<T>, asOf: string, report: ChangeHandler<T>): void {
    const { namespace, name, version, object } = entry;
    const byName = this.#namespaces.get(namespace) ?? new Map<string, { object: T; version: string }>();
    const known = byName.get(name);
    if (!isNewer(version, known?.version ?? '')) return;
    if (!isNewer(asOf, this.#tombstones.get(keyOf(entry)) ?? '')) return;
    if (!object) return this.#remove(namespace, name, version, report);
    if (this.#listedSince(entry, asOf)) return;

    this.#namespaces.set(namespace, byName.set(name, { object, version }));
    if (!known) this.#size++;
    report(known?.object, object);
  }

  #remove(namespace: string, name: string, version: string, report: ChangeHandler<T>): void {
    if (isNewer(version, this.#position)) this.#tombstones.set(keyOf({ namespace, name }), version);
    const byName = this.#namespaces.get(namespace);
    const known = byName?.get(name);
    if (!byName || !known) return;
    byName.delete(name);
    if (byName.size === 0) this.#namespaces.delete(namespace);
    this.#size--;
    report(known.object, undefined);
  }

  /** Whether a later snapshot would have shown this object, had it stayed as it was. */
  #listedSince({ namespace, labels }: CacheEntry<T>, asOf: string): boolean {
    for (const scope of this.#scopes.values()) {
      const covers = isNewer(scope.version, asOf) && (scope.namespace ?? namespace) === namespace;
      if (covers && matchesSelector(scope.selector ?? {}, labels)) return true;
    }
    return false;
  }
}
