import { isDeepStrictEqual } from 'node:util';
import { hubNames, type ConfigMapSet } from '@configmapset/api';
import { hubData, ownedMetadata, owningSet, placeBundles, withOwnership } from '@configmapset/core/revisions';
import type { Cause } from '@configmapset/core/rollout';
import { resources, type ConfigMap } from '@configmapset/kube';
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

/** The three ConfigMaps through which one set's bundles reach its pods. */
export class Hubs {
  readonly #context: Context;
  readonly #known = new Map<string, Hub>();

  constructor(context: Context) {
    this.#context = context;
  }

  /** Reads the hubs that have changed since they were last seen. */
  async observe({ metadata: { namespace, name: set } }: ConfigMapSet): Promise<void> {
    const { caches, client } = this.#context;
    for (const name of hubNames(set)) {
      const version = caches.configMaps.get(namespace, name)?.metadata.resourceVersion;
      if (version === this.#known.get(name)?.object.metadata.resourceVersion) continue;
      const object = version && (await client.get(resources.configMaps, { namespace, name }));
      if (object) this.#remember({ object, ...inspect(object) });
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
    const message = `ConfigMap ${stranger} is not this set's, and the set needs that name. Delete it, or rename the set`;
    return { reason: 'HubConflict', message };
  }

  /** @param bundles the most pressing first */
  async deliver(set: ConfigMapSet, bundles: readonly Bundle[]): Promise<void> {
    const names = hubNames(set.metadata.name);
    const present = names.map((name) => filesOf(this.#known.get(name)?.bundles ?? []));
    const placed = placeBundles(bundles, present);
    for (const [index, name] of names.entries()) await this.#fill(set, name, placed[index] ?? []);
  }

  async #fill(set: ConfigMapSet, name: string, bundles: Bundle[]): Promise<void> {
    const { client } = this.#context;
    let hub = this.#known.get(name);
    const isRight =
      hub?.isClean &&
      isDeepStrictEqual(filesOf(hub.bundles), filesOf(bundles)) &&
      withOwnership(hub.object.metadata, set) === hub.object.metadata;
    if (isRight) return;

    if (hub && (bundles.length === 0 || hub.object.immutable)) {
      const { uid, resourceVersion } = hub.object.metadata;
      await client.delete(resources.configMaps, hub.object.metadata, { preconditions: { uid, resourceVersion } });
      this.#known.delete(name);
      hub = undefined;
    }
    if (bundles.length === 0) return;
    const metadata = hub ? withOwnership(hub.object.metadata, set) : ownedMetadata(set, name);
    const draft = { metadata, binaryData: hubData(bundles) };
    const object = await client[hub ? 'replace' : 'create'](resources.configMaps, draft, { metadataOnly: true });
    this.#remember({ object, bundles, isClean: true });
  }

  #remember({ object, bundles, isClean }: Hub): void {
    const { managedFields: _managedFields, ...metadata } = object.metadata;
    this.#known.set(metadata.name, { object: { metadata, immutable: object.immutable }, bundles, isClean });
    this.#context.caches.configMaps.record(object);
  }
}

function filesOf(bundles: readonly Bundle[]): string[] {
  return bundles.map(({ revision }) => bundleFile(revision)).sort();
}

function inspect({ data = {}, binaryData = {} }: ConfigMap): Omit<Hub, 'object'> {
  const bundles = Object.entries(binaryData).flatMap(([file, base64]) => {
    const bundle = { revision: file.split('.', 1)[0] ?? '', bytes: Buffer.from(base64, 'base64') };
    try {
      decodeBundle(bundle);
      return file === bundleFile(bundle.revision) ? [bundle] : [];
    } catch {
      return [];
    }
  });
  return { bundles, isClean: bundles.length === Object.keys(data).length + Object.keys(binaryData).length };
}
