import { isDeepStrictEqual } from 'node:util';
import { hubNames, type ConfigMapSet } from '@configmapset/api';
import { hubData, ownedMetadata, owningSet, placeBundles, withOwnership } from '@configmapset/core/revisions';
import type { Cause } from '@configmapset/core/rollout';
import type { SourceKind } from '@configmapset/core/workloads';
import { SOURCE_RESOURCES, type ConfigMap, type KubeClient, type KubeObject, type Metadata } from '@configmapset/kube';
import { bundleFile, decodeBundle, type Bundle } from '@configmapset/protocol';
import type { Context } from '../context.ts';

/** A hub as it was last read or written. */
interface Hub {
  object: Pick<ConfigMap, 'metadata' | 'immutable'>;
  /** Those that are intact. */
  bundles: Bundle[];
  /** It holds nothing else. */
  isClean: boolean;
}

/** What differs between the hubs of a set of files and those of an adopting set. */
export interface HubKind {
  kind: SourceKind;
  names: (set: string) => string[];
  cache: { get: (namespace: string, name: string) => KubeObject | undefined; record: (object: KubeObject) => void };
  /** The same object, if `actual` lacks nothing. */
  metadata: (set: ConfigMapSet, name: string, actual?: Metadata) => Metadata;
  /** @throws if the bundle is damaged */
  check: (bundle: Bundle) => unknown;
}

export function hubsOfFiles({ client, caches }: Context): Hubs {
  return new Hubs(client, {
    kind: 'ConfigMap',
    names: hubNames,
    cache: caches.configMaps,
    metadata: (set, name, actual) => (actual ? withOwnership(actual, set) : ownedMetadata(set, name)),
    check: decodeBundle,
  });
}

/** The three objects through which one set's bundles reach its pods. */
export class Hubs {
  readonly #client: KubeClient;
  readonly #of: HubKind;
  readonly #known = new Map<string, Hub>();

  constructor(client: KubeClient, of: HubKind) {
    this.#client = client;
    this.#of = of;
  }

  /** Reads the hubs that have changed since they were last seen. */
  async observe({ metadata: { namespace, name: set } }: ConfigMapSet): Promise<void> {
    const { kind, names, cache } = this.#of;
    for (const name of names(set)) {
      const version = cache.get(namespace, name)?.metadata.resourceVersion;
      if (version === this.#known.get(name)?.object.metadata.resourceVersion) continue;
      const object = version && (await this.#client.get(SOURCE_RESOURCES[kind], { namespace, name }));
      if (object) this.#remember({ object, ...this.#inspect(object) });
      else this.#known.delete(name);
    }
  }

  find(revision: string): Bundle | undefined {
    return [...this.#known.values()].flatMap((hub) => hub.bundles).find((bundle) => bundle.revision === revision);
  }

  /** Every hub is a source of the pods' volume, so a stranger under any of the three names is in the way. */
  conflict({ metadata }: ConfigMapSet): Cause | undefined {
    const stranger = [...this.#known].find(([, { object }]) => owningSet(object) !== metadata.name)?.[0];
    if (!stranger) return undefined;
    const message = `${this.#of.kind} ${stranger} is not this set's, and the set needs that name. Delete it, or rename the set`;
    return { reason: 'HubConflict', message };
  }

  /** @param bundles the most pressing first */
  async deliver(set: ConfigMapSet, bundles: readonly Bundle[]): Promise<void> {
    const names = this.#of.names(set.metadata.name);
    const present = names.map((name) => filesOf(this.#known.get(name)?.bundles ?? []));
    const placed = placeBundles(bundles, present);
    for (const [index, name] of names.entries()) await this.#fill(set, name, placed[index] ?? []);
  }

  async #fill(set: ConfigMapSet, name: string, bundles: Bundle[]): Promise<void> {
    const { kind, metadata: metadataOf } = this.#of;
    const resource = SOURCE_RESOURCES[kind];
    let hub = this.#known.get(name);
    const isRight =
      hub?.isClean &&
      isDeepStrictEqual(filesOf(hub.bundles), filesOf(bundles)) &&
      metadataOf(set, name, hub.object.metadata) === hub.object.metadata;
    if (isRight) return;

    if (hub && (bundles.length === 0 || hub.object.immutable)) {
      const { uid, resourceVersion } = hub.object.metadata;
      await this.#client.delete(resource, hub.object.metadata, { preconditions: { uid, resourceVersion } });
      this.#known.delete(name);
      hub = undefined;
    }
    if (bundles.length === 0) return;
    const draft = {
      metadata: metadataOf(set, name, hub?.object.metadata),
      [kind === 'Secret' ? 'data' : 'binaryData']: hubData(bundles),
    };
    const object = await this.#client[hub ? 'replace' : 'create'](resource, draft, { metadataOnly: true });
    this.#remember({ object, bundles, isClean: true });
  }

  #remember({ object, bundles, isClean }: Hub): void {
    const { managedFields: _managedFields, ...metadata } = object.metadata;
    this.#known.set(metadata.name, { object: { metadata, immutable: object.immutable }, bundles, isClean });
    this.#of.cache.record(object);
  }

  #inspect({ data = {}, binaryData = {} }: Pick<ConfigMap, 'data' | 'binaryData'>): Omit<Hub, 'object'> {
    const bundles = Object.entries(this.#of.kind === 'Secret' ? data : binaryData).flatMap(([file, base64]) => {
      const bundle = { revision: file.split('.', 1)[0] ?? '', bytes: Buffer.from(base64, 'base64') };
      try {
        this.#of.check(bundle);
        return file === bundleFile(bundle.revision) ? [bundle] : [];
      } catch {
        return [];
      }
    });
    return { bundles, isClean: bundles.length === Object.keys(data).length + Object.keys(binaryData).length };
  }
}

function filesOf(bundles: readonly Bundle[]): string[] {
  return bundles.map(({ revision }) => bundleFile(revision)).sort();
}
