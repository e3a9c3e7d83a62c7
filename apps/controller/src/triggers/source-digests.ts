import { digestSource, type Source, type SourceId, type SourceKind, splitId } from '@configmapset/core/triggers';
import { type KubeObject, SOURCE_RESOURCES } from '@configmapset/kube';
import type { SourceIndex } from '../cluster/source-watch.ts';
import type { TriggerContext } from './context.ts';

/** Reads only the ConfigMaps and Secrets that are asked for, and keeps only their digests. */
export class SourceDigests {
  readonly #client: TriggerContext['client'];
  /** A kind with no index may not be read, and seems to have no objects. */
  readonly #indexes: Record<SourceKind, SourceIndex | undefined>;
  /** An index makes a new object for each resourceVersion, so a reading goes when it is out of date. */
  readonly #readings = new WeakMap<KubeObject, Promise<Source | undefined>>();

  constructor({ client, sources, settings }: TriggerContext) {
    this.#client = client;
    this.#indexes = {
      ConfigMap: sources.indexOf('ConfigMap', ''),
      Secret: settings.secrets ? sources.allSecrets : undefined,
    };
  }

  get synced(): Promise<unknown> {
    return Promise.all([this.#indexes.ConfigMap?.synced, this.#indexes.Secret?.synced]);
  }

  names(namespace: string, kind: SourceKind): string[] {
    return this.#indexes[kind]?.list(namespace).map(({ metadata }) => metadata.name) ?? [];
  }

  exists(namespace: string, id: SourceId): boolean {
    const { kind, name } = splitId(id);
    return this.#indexes[kind]?.get(namespace, name) !== undefined;
  }

  /** At least as new as the index, or with `live` as the cluster. */
  async read(namespace: string, id: SourceId, live: boolean, signal: AbortSignal): Promise<Source | undefined> {
    const { kind, name } = splitId(id);
    const index = this.#indexes[kind];
    const listed = index?.get(namespace, name);
    if (!index || (!listed && !live)) return undefined;
    const known = listed && this.#readings.get(listed);
    if (known && !live) return known;

    const reading = this.#client
      .get(SOURCE_RESOURCES[kind], { namespace, name }, { signal })
      .then((object) => object && digestSource(kind, object));
    if (listed) {
      this.#readings.set(listed, reading);
      reading.catch(() => this.#readings.delete(listed));
    }
    return reading;
  }
}
