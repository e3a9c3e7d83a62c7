import { isDeepStrictEqual } from 'node:util';
import type { ConfigMapSet } from '@configmapset/api';
import {
  adoptedReferences,
  contentCopies,
  copiesBundle,
  copiesByRevision,
  isStoredCopy,
  MAX_ADOPTED_SOURCES,
  observedSourceKey,
  originOf,
  type Copies,
  type Copy,
  type References,
  type SourceObject,
} from '@configmapset/core/adoption';
import type { Cause } from '@configmapset/core/rollout';
import { sourceId, splitId, type Reference, type SourceId } from '@configmapset/core/workloads';
import { FormatError, type Bundle } from '@configmapset/protocol';
import type { ContentReader, ContentRequest, Reading, SourceVersions } from '../content/reader.ts';
import type { LeaderContext } from '../context.ts';
import { isPolicyRefusal } from '../refusal.ts';
import { adoptsSecrets } from '../settings.ts';
import type { CopyStore } from './copy-store.ts';

/** Kubernetes fills and rotates these. */
const TOKEN_TYPE = 'kubernetes.io/service-account-token';

export interface CopiedContent extends Reading {
  /** Absent where `problem` prevents a revision. */
  revision?: { bundle: Bundle; copies: Copies };
  problem?: Cause;
  /** A name for the data of each source that exists. */
  digests: ReadonlyMap<SourceId, string | undefined>;
}

/** Reads the objects that an adopted workload references, and stores a copy of each. */
export class CopyReader implements ContentReader<CopiedContent> {
  readonly #context: LeaderContext;
  readonly #store: CopyStore;

  constructor(store: CopyStore, context: LeaderContext) {
    this.#context = context;
    this.#store = store;
  }

  /** What the set adopts, and the Secrets that it would adopt if the controller might read them. */
  scopeOf({ set, workloads: [workload] }: ContentRequest): { references: References; skippedSecrets: string[] } {
    const { setIndex, settings } = this.#context;
    const { namespace } = set.metadata;
    const references = new Map(adoptedReferences(set.spec, workload?.template.references ?? new Map()));
    // These reach the pods through the agent of a set of files.
    for (const { spec } of workload?.template.enabled ? setIndex.selecting(namespace, workload.template.labels) : [])
      for (const { configMapRef } of spec.dataFrom ?? []) references.delete(sourceId('ConfigMap', configMapRef.name));
    const skipped = adoptsSecrets(settings, namespace) ? [] : secretsIn(references);
    for (const name of skipped) references.delete(sourceId('Secret', name));
    return { references, skippedSecrets: skipped };
  }

  sourcesOf(request: ContentRequest): string[] {
    const { references } = this.scopeOf(request);
    return Array.from(references.keys(), (id) => observedSourceKey(request.set.metadata.namespace, id));
  }

  isSame(one: ContentRequest, other: ContentRequest): boolean {
    return isDeepStrictEqual(this.scopeOf(one).references, this.scopeOf(other).references);
  }

  async read(request: ContentRequest): Promise<CopiedContent> {
    const { references } = this.scopeOf(request);
    const failed = (problem: Cause): CopiedContent => ({
      versions: this.#context.sources.versionsOf(this.sourcesOf(request)),
      digests: new Map(),
      problem,
    });
    const advice = 'List some under adopt.exclude';
    if (references.size > MAX_ADOPTED_SOURCES) {
      const message = `the template references ${references.size} objects, and the limit is ${MAX_ADOPTED_SOURCES}. ${advice}`;
      return failed({ reason: 'InvalidContent', message });
    }
    try {
      return await this.#read(request.set, references);
    } catch (error) {
      if (isPolicyRefusal(error))
        return { ...failed({ reason: 'StorageRefused', message: error.message }), transient: true };
      if (!(error instanceof FormatError)) throw error;
      return failed({ reason: 'InvalidContent', message: `the adopted objects have too many keys to list. ${advice}` });
    }
  }

  async hasNewData(request: ContentRequest, keys: readonly string[], { digests }: CopiedContent): Promise<boolean> {
    for (const [id, reference] of this.scopeOf(request).references) {
      if (!keys.includes(observedSourceKey(request.set.metadata.namespace, id))) continue;
      const origin = originOf(id, reference);
      const object = await this.#store.get(origin.kind, origin.name);
      if ((object && this.#store.describe(origin, object).copy) !== digests.get(id)) return true;
    }
    return false;
  }

  /** One source at a time, so that a workload with many takes no more memory than any other. */
  async #read(set: ConfigMapSet, references: References): Promise<CopiedContent> {
    const { sources, histories } = this.#context;
    const { namespace } = set.metadata;
    const earlier = [...copiesByRevision(histories.of(set)).values()].reverse();
    const versions: SourceVersions = {};
    const digests = new Map<SourceId, string | undefined>();
    const readings = new Map<SourceId, Copy>();
    const adopted = new Map<SourceId, Reference>();
    for (const [id, reference] of references) {
      const origin = originOf(id, reference);
      const object = await this.#store.get(origin.kind, origin.name);
      const key = observedSourceKey(namespace, id);
      versions[key] = object?.metadata.resourceVersion ?? '';
      sources.record(key, object);
      if (!object || !('type' in object) || object.type !== TOKEN_TYPE) adopted.set(id, reference);
      if (!object) continue;

      const fresh = this.#store.describe(origin, object);
      digests.set(id, fresh.copy);
      if (!adopted.has(id)) continue;
      const copy = (await this.#matchByContent(fresh, object, earlier)) ?? fresh;
      await this.#store.create(copy, object);
      readings.set(id, copy);
    }
    const { copies, missing } = contentCopies(adopted, readings, earlier);
    const problem: Cause = {
      reason: 'SourceMissing',
      message: `${missing.join('; ')}. Pods keep the last copy, if there is one`,
    };
    return {
      versions,
      digests,
      revision: { bundle: copiesBundle(copies), copies },
      problem: missing.length > 0 ? problem : undefined,
    };
  }

  /** An earlier copy of the same Secret has another name if the key has been lost since, or if another set made it. */
  async #matchByContent(fresh: Copy, object: SourceObject, earlier: readonly Copies[]): Promise<Copy | undefined> {
    if (fresh.kind !== 'Secret') return undefined;
    const known = earlier
      .flat()
      .filter(isStoredCopy)
      .filter(({ kind, name }) => kind === 'Secret' && name === fresh.name);
    let match = known.find(({ digests }) => isDeepStrictEqual(digests, fresh.digests));
    const stored = new Map(known.filter((copy) => this.#store.isCached(copy)).map((copy) => [copy.copy, copy]));
    // Before the watch has its first list, only the newest is worth a request.
    for (const copy of new Set([...known.slice(0, 1), ...stored.values()])) {
      if (match) break;
      const existing = await this.#store.get('Secret', copy.copy);
      if (existing && isDeepStrictEqual(existing.data, object.data)) match = copy;
    }
    return match && { ...match, place: fresh.place };
  }
}

function secretsIn(references: References): string[] {
  return [...references.keys()].map(splitId).flatMap(({ kind, name }) => (kind === 'Secret' ? name : []));
}
