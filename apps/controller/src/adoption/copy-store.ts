import { isDeepStrictEqual } from 'node:util';
import type { ConfigMapSet } from '@configmapset/api';
import {
  copyObject,
  copyOf,
  isCopyObject,
  isStoredCopy,
  type Copies,
  type Copy,
  type CopyOrigin,
  type SourceObject,
} from '@configmapset/core/adoption';
import { sourceId, type SourceKind } from '@configmapset/core/workloads';
import { ApiError, isApiError, SOURCE_RESOURCES } from '@configmapset/kube';
import type { SourceIndex } from '../cluster/source-watch.ts';
import type { LeaderContext } from '../context.ts';
import { adoptsSecrets } from '../settings.ts';

/** Nothing for Secrets that the controller may not copy. */
export function copyCacheOf(
  { sources, settings }: LeaderContext,
  kind: SourceKind,
  namespace: string,
): SourceIndex | undefined {
  return kind === 'Secret' && !adoptsSecrets(settings, namespace) ? undefined : sources.indexOf(kind, namespace);
}

/** Reads one set's sources and copies, and makes the copies. It keeps only the data that it is told to. */
export class CopyStore {
  readonly #context: LeaderContext;
  readonly #namespace: string;
  readonly #setUID: string;
  #spares = new Map<string, SourceObject>();

  constructor({ metadata }: ConfigMapSet, context: LeaderContext) {
    this.#context = context;
    this.#namespace = metadata.namespace;
    this.#setUID = metadata.uid ?? '';
  }

  get(kind: SourceKind, name: string): Promise<SourceObject | undefined> {
    return this.#context.client.get(SOURCE_RESOURCES[kind], { namespace: this.#namespace, name });
  }

  describe(origin: CopyOrigin, object: SourceObject): Copy {
    return copyOf(origin, object, { key: this.#context.key.value, setUID: this.#setUID });
  }

  /** True too for one that needs no object, or that the controller may no longer look for. */
  isCached(copy: Copy): boolean {
    const cache = copyCacheOf(this.#context, copy.kind, this.#namespace);
    if (!cache || !isStoredCopy(copy)) return true;
    const cached = cache.get(this.#namespace, copy.copy);
    return cached !== undefined && isCopyObject(cached.metadata);
  }

  /** @param original it must hold the copy's data */
  async create(copy: Copy, original: SourceObject): Promise<void> {
    if (!isStoredCopy(copy) || this.isCached(copy)) return;
    const { kind, copy: name } = copy;
    const stored = await this.#context.client
      .create(SOURCE_RESOURCES[kind], copyObject(copy, original), { metadataOnly: true })
      .catch(async (error: unknown) => {
        // Another set has made the same copy, or the cache is behind.
        const existing = isApiError(error, 409) && (await this.get(kind, name));
        if (!existing) throw error;
        // Not by the copy's digests, which may be from a key that has been lost since.
        if (this.#holds(existing, this.describe(copy, original))) return existing;
        throw new ApiError(`create ${kind} ${name}`, { code: 422, message: 'it exists, with other data. Delete it' });
      });
    copyCacheOf(this.#context, kind, this.#namespace)?.record(stored);
  }

  /** Remembers the data of these copies and of no others, so that they can be made again without their originals. */
  async keepSpares(copies: Copies): Promise<void> {
    const spares = new Map<string, SourceObject>();
    for (const copy of copies.filter(isStoredCopy)) {
      const id = sourceId(copy.kind, copy.copy);
      const isThere = copyCacheOf(this.#context, copy.kind, this.#namespace)?.get(this.#namespace, copy.copy);
      const spare = spares.get(id) ?? this.#spares.get(id) ?? (isThere && (await this.get(copy.kind, copy.copy)));
      if (spare) spares.set(id, spare);
    }
    this.#spares = spares;
  }

  /** Makes a copy that has gone again, from its spare or an original that holds the same. Returns whether it exists now. */
  async restore(copy: Copy): Promise<boolean> {
    if (!isStoredCopy(copy) || this.isCached(copy)) return true;
    const original = this.#spares.get(sourceId(copy.kind, copy.copy)) ?? (await this.get(copy.kind, copy.name));
    if (!original || !this.#holds(original, copy)) return (await this.get(copy.kind, copy.copy)) !== undefined;
    await this.create(copy, original);
    return true;
  }

  #holds(object: SourceObject, copy: Copy): boolean {
    return isDeepStrictEqual(this.describe(copy, object).digests, copy.digests);
  }
}
