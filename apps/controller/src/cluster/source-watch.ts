import { isCopyHubName } from '@configmapset/api';
import {
  isCopyObject,
  observedSourceKey,
  parseObservedSourceKey,
  type SourceObject,
} from '@configmapset/core/adoption';
import { sourceId, type SourceKind } from '@configmapset/core/workloads';
import {
  Informer,
  isNewer,
  resources,
  type ConfigMap,
  type KubeClient,
  type KubeObject,
  type Log,
  type Secret,
} from '@configmapset/kube';
import type { SourceVersions } from '../content/reader.ts';
import { serves, type Settings } from '../settings.ts';

/** The names and versions of objects of one kind, with none of their data. */
export type SourceIndex = Pick<Informer<SourceObject, KubeObject>, 'get' | 'list' | 'record' | 'synced'>;

type SourceHandler = (kind: SourceKind, before: KubeObject | undefined, after: KubeObject | undefined) => void;

interface Followed {
  followers: Set<() => void>;
  /** The newest news of a Secret, which the index may not keep. */
  secret?: { version: string; exists: boolean };
}

/** Equals no resourceVersion, so whoever compares with it reads the Secret. */
const UNKNOWN = '?';

/**
 * Tells the leader's sets and triggers which ConfigMaps and Secrets exist, and when they change. It watches only
 * metadata, and Secrets only where the chart allows it. Sources are named by their keys in `status.observedSources`.
 */
export class SourceWatch {
  readonly #configMaps: Informer<ConfigMap>;
  /** By namespace; the empty one stands for all. */
  readonly #secrets: ReadonlyMap<string, Informer<Secret, KubeObject>>;
  readonly #followed = new Map<string, Followed>();
  readonly #keysOf = new Map<() => void, readonly string[]>();
  readonly #stopNotifying: () => void;

  /** @param configMaps started, and of all namespaces */
  constructor(client: KubeClient, configMaps: Informer<ConfigMap>, settings: Settings, log: Log) {
    const watchSecrets = (namespace: string): Informer<Secret, KubeObject> =>
      new Informer<Secret, KubeObject>(client, resources.secrets, {
        namespace: namespace || undefined,
        metadataOnly: true,
        trim: (secret) => trimSecret(secret, settings),
        onEvent: (secret, isDeleted) => this.#learn(keyOfSource('Secret', secret), secret, !isDeleted),
        onList: () => this.#forget(namespace),
        log,
      }).start();
    this.#configMaps = configMaps;
    this.#secrets = new Map(secretScopesOf(settings).map((namespace) => [namespace, watchSecrets(namespace)]));
    this.#stopNotifying = configMaps.onChange((before, after) =>
      this.#notify(keyOfSource('ConfigMap', (after ?? before) as KubeObject)),
    );
  }

  /** The watch of every namespace's Secrets, if there is one. */
  get allSecrets(): Informer<Secret, KubeObject> | undefined {
    return this.#secrets.get('');
  }

  async stop(): Promise<void> {
    this.#stopNotifying();
    await Promise.all(Array.from(this.#secrets.values(), (informer) => informer.stop()));
  }

  /** Nothing for Secrets that the controller may not read. */
  indexOf(kind: SourceKind, namespace: string): SourceIndex | undefined {
    return kind === 'ConfigMap' ? this.#configMaps : (this.allSecrets ?? this.#secrets.get(namespace));
  }

  /** All that the indexes hold. */
  list(): KubeObject[] {
    return [this.#configMaps, ...this.#secrets.values()].flatMap((index) => index.list());
  }

  /** The handler hears of every change in the indexes. Returns its removal. */
  onChange(handler: SourceHandler): () => void {
    const removals = [
      this.#configMaps.onChange((before, after) => handler('ConfigMap', before, after)),
      ...this.#secrets.values().map((index) => index.onChange((before, after) => handler('Secret', before, after))),
    ];
    return () => removals.forEach((remove) => remove());
  }

  /** Replaces the sources at whose changes `follower` is called. */
  follow(follower: () => void, keys: readonly string[]): void {
    for (const key of this.#keysOf.get(follower) ?? []) {
      const followers = keys.includes(key) ? undefined : this.#followed.get(key)?.followers;
      if (followers?.delete(follower) && followers.size === 0) this.#followed.delete(key);
    }
    for (const key of keys) {
      const followed = this.#followed.get(key) ?? { followers: new Set() };
      this.#followed.set(key, followed);
      followed.followers.add(follower);
    }
    if (keys.length > 0) this.#keysOf.set(follower, keys);
    else this.#keysOf.delete(follower);
  }

  /** Of sources that are followed. One that does not exist has the empty version. */
  versionsOf(keys: readonly string[]): SourceVersions {
    const versionOf = (key: string): string => {
      const { kind, namespace, name } = parseObservedSourceKey(key);
      if (kind === 'ConfigMap') return this.#configMaps.get(namespace, name)?.metadata.resourceVersion ?? '';
      const { version = UNKNOWN, exists = true } = this.#followed.get(key)?.secret ?? {};
      return exists ? version : '';
    };
    return Object.fromEntries(keys.map((key) => [key, versionOf(key)]));
  }

  /** Takes in a live read. That it found nothing has no version, so it counts only where the watch has said nothing. */
  record(key: string, object: SourceObject | undefined): void {
    const followed = this.#followed.get(key);
    if (parseObservedSourceKey(key).kind === 'ConfigMap') {
      if (object) this.#configMaps.record(object);
    } else if (object) this.#learn(key, object, true);
    else if (followed) followed.secret ??= { version: '', exists: false };
  }

  #learn(key: string, { metadata: { resourceVersion: version = '' } }: KubeObject, exists: boolean): void {
    const followed = this.#followed.get(key);
    if (!followed || !isNewer(version, followed.secret?.version ?? '')) return;
    followed.secret = { version, exists };
    this.#notify(key);
  }

  /** The watch may have missed changes before its list. */
  #forget(scope: string): void {
    for (const [key, followed] of this.#followed) {
      const { kind, namespace } = parseObservedSourceKey(key);
      if (kind !== 'Secret' || (scope && namespace !== scope)) continue;
      followed.secret = undefined;
      this.#notify(key);
    }
  }

  #notify(key: string): void {
    for (const follower of this.#followed.get(key)?.followers ?? []) follower();
  }
}

function secretScopesOf({ secrets, triggers }: Settings): string[] {
  if (triggers.secrets) return [''];
  if (!secrets.enabled) return [];
  return secrets.namespaces.length > 0 ? secrets.namespaces : [''];
}

/** Triggers select Secrets by patterns, so they need every name. Adoption needs only its copies, and whatever has a hub's name. */
function trimSecret({ metadata }: Secret, settings: Settings): KubeObject | undefined {
  const { name, namespace, uid, resourceVersion, labels } = metadata;
  if (!serves(settings, namespace)) return undefined;
  if (isCopyObject(metadata) || isCopyHubName(name))
    return { metadata: { name, namespace, uid, resourceVersion, labels } };
  return settings.triggers.secrets ? { metadata: { name, namespace, resourceVersion } } : undefined;
}

function keyOfSource(kind: SourceKind, { metadata: { namespace = '', name } }: KubeObject): string {
  return observedSourceKey(namespace, sourceId(kind, name));
}
