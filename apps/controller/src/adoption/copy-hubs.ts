import { COPY_KEY, copyHubNames, type ConfigMapSet } from '@configmapset/api';
import {
  changeOf,
  copiesFromHubs,
  filesOf,
  isAbsentCopy,
  isAdopted,
  isCopyHub,
  type Copies,
} from '@configmapset/core/adoption';
import { ownedMetadata } from '@configmapset/core/revisions';
import { hasFinished, type Cause, type ManagedPod } from '@configmapset/core/rollout';
import { SOURCE_KINDS, splitId, type SourceId, type SourceKind } from '@configmapset/core/workloads';
import type { Metadata } from '@configmapset/kube';
import { bundleIdOfCopy, encodeBundle, FormatError, unpackFiles, type Bundle } from '@configmapset/protocol';
import type { LeaderContext } from '../context.ts';
import { refusalOf } from '../refusal.ts';
import { Hubs } from '../revisions/hubs.ts';
import { copyCacheOf, type CopyStore } from './copy-store.ts';

export interface Delivered {
  /** Why a copy is in no hub. */
  undeliverable: Map<SourceId, string>;
  problem?: Cause;
}

/** Keeps in an adopting set's hubs the copies that its pods have or may get, and were not admitted with. */
export class CopyHubs {
  readonly #store: CopyStore;
  readonly #hubs = new Map<SourceKind, Hubs>();
  /** Each wanted copy's bundle, or why it can have none. */
  #bundles = new Map<SourceId, Bundle | string>();

  constructor({ metadata }: ConfigMapSet, store: CopyStore, context: LeaderContext) {
    this.#store = store;
    for (const kind of SOURCE_KINDS) {
      const cache = copyCacheOf(context, kind, metadata.namespace);
      const check = ({ bytes }: Bundle): unknown => unpackFiles(bytes);
      if (cache)
        this.#hubs.set(
          kind,
          new Hubs(context.client, { kind, names: copyHubNames, cache, metadata: hubMetadata, check }),
        );
    }
  }

  /** @param revisions those that pods may be sent to, the most pressing first */
  async deliver(
    set: ConfigMapSet,
    pods: readonly ManagedPod[],
    revisions: readonly string[],
    history: ReadonlyMap<string, Copies>,
  ): Promise<Delivered> {
    const wanted = [...wantedCopies(set, pods, revisions, history)];
    const known = this.#bundles;
    const bundles = new Map<SourceId, Bundle | string>();
    const undeliverable = new Map<SourceId, string>();
    let problem: Cause | undefined;
    for (const kind of SOURCE_KINDS) {
      const ofKind = wanted.filter((id) => splitId(id).kind === kind);
      const hubs = this.#hubs.get(kind);
      if (!hubs) {
        for (const id of ofKind) undeliverable.set(id, 'may no longer be read by the controller');
        continue;
      }
      await hubs.observe(set);
      const packed: Bundle[] = [];
      for (const id of ofKind) {
        const bundle = known.get(id) ?? hubs.find(idOf(id)) ?? (await this.#pack(id));
        if (bundle) bundles.set(id, bundle);
        if (typeof bundle === 'object') packed.push(bundle);
      }
      const conflict = hubs.conflict(set);
      problem ??= conflict ? (ofKind.length > 0 ? conflict : undefined) : await refusalOf(hubs.deliver(set, packed));
      for (const id of problem ? [] : ofKind.filter((each) => !hubs.find(idOf(each)))) {
        const bundle = bundles.get(id) ?? 'has lost its copy';
        undeliverable.set(
          id,
          typeof bundle === 'string' ? bundle : 'does not fit into the hubs beside the other changes',
        );
      }
    }
    this.#bundles = bundles;
    return { undeliverable, problem };
  }

  /** Nothing for a copy that has been deleted, and may yet be made again. */
  async #pack(id: SourceId): Promise<Bundle | string | undefined> {
    const { kind, name } = splitId(id);
    const object = isAbsentCopy(name) ? undefined : await this.#store.get(kind, name);
    if (!object && !isAbsentCopy(name)) return undefined;
    try {
      const { bytes } = encodeBundle(filesOf(kind, object));
      unpackFiles(bytes);
      return { revision: idOf(id), bytes };
    } catch (error) {
      if (!(error instanceof FormatError)) throw error;
      return error.code === 'TooLarge'
        ? `is too large for a hub: ${error.message}`
        : 'has a key whose name is reserved';
    }
  }
}

function wantedCopies(
  { spec }: ConfigMapSet,
  pods: readonly ManagedPod[],
  revisions: readonly string[],
  history: ReadonlyMap<string, Copies>,
): Set<SourceId> {
  const facts = { history, isAdopted: (id: SourceId) => isAdopted(spec.adopt, id) };
  const served = pods.flatMap(({ delivery, target, object }) =>
    delivery && !hasFinished(object) ? { delivery, target } : [],
  );
  const coming = revisions.flatMap((revision) =>
    served.flatMap(({ delivery, target }) => {
      const { copies, obstacle } = changeOf(delivery, target?.copies, revision, facts);
      return obstacle ? [] : copiesFromHubs(delivery, copies);
    }),
  );
  // A pod needs its own again after a reboot, so those come first.
  return new Set([...served.flatMap(({ delivery, target }) => copiesFromHubs(delivery, target?.copies)), ...coming]);
}

/** Without an owner: a pod needs its hubs for as long as it lives, whatever becomes of the set. */
function hubMetadata(set: ConfigMapSet, name: string, actual?: Metadata): Metadata {
  if (actual && isCopyHub(actual)) return actual;
  const { ownerReferences: _owners, labels, ...metadata } = ownedMetadata(set, name);
  return { ...actual, ...metadata, labels: { ...labels, [COPY_KEY]: 'hub' } };
}

function idOf(id: SourceId): string {
  const { kind, name } = splitId(id);
  return bundleIdOfCopy(kind, name);
}
