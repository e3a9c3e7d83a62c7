import type { ConfigMapSet } from '@configmapset/api';
import { describeFaults } from '@configmapset/core/admission';
import type { Content } from '@configmapset/core/content';
import { aliasHolder, findRevision, prunable, revisionsOfPods, unknownRevision } from '@configmapset/core/revisions';
import type { Cause, Member, Revision } from '@configmapset/core/rollout';
import type { Bundle } from '@configmapset/protocol';
import type { Context } from '../context.ts';
import { Archive } from './archive.ts';
import { Hubs } from './hubs.ts';
import { isPolicyRefusal } from './refusal.ts';
import type { Waker } from './waker.ts';

/** A pod that was admitted with a revision shows in the cache a moment later, so a revision outlasts its last use. */
const LINGER_MS = 3000;

export interface Supplied {
  /** Absent only before the set has had a first revision. */
  update?: Revision;
  problem?: Cause;
  /** The ids of the stored revisions, oldest first. */
  history: string[];
}

/** Sees to it that what the spec asks for, and every revision that a pod may load, is stored and in the hubs. */
export class Supply {
  readonly #archive: Archive;
  readonly #hubs: Hubs;
  readonly #waker: Waker;
  /** The revisions in use. With these, a revision survives the loss of its hub and its ControllerRevision at once. */
  readonly #held = new Map<string, { bundle: Bundle; until: number }>();

  constructor(context: Context, waker: Waker) {
    this.#archive = new Archive(context);
    this.#hubs = new Hubs(context);
    this.#waker = waker;
  }

  async provide(set: ConfigMapSet, content: Content, pods: readonly Member[]): Promise<Supplied> {
    const { updateRevision, updateCustomVersion } = set.status ?? {};
    const last = updateRevision ? { id: updateRevision, customVersion: updateCustomVersion } : undefined;
    const supplied = (update: Revision | undefined, problem?: Cause): Supplied => ({
      update,
      problem,
      history: this.#archive.history(set).map(({ id }) => id),
    });

    await this.#hubs.observe(set);
    const conflict = this.#hubs.conflict(set);
    if (conflict) return supplied(last, conflict);
    try {
      const wish = await this.#wishOf(set, content);
      const update = 'id' in wish ? wish : last;
      const lost = await this.#stock(set, update?.id, content.bundle, pods);
      if (!('id' in wish)) return supplied(last, wish);
      return supplied(lost === wish.id ? last : wish, lost === undefined ? undefined : revisionLost(lost));
    } catch (error) {
      // The rollout that is under way goes on.
      if (!isPolicyRefusal(error)) throw error;
      return supplied(last, { reason: 'StorageRefused', message: error.message });
    }
  }

  /** Call it once the status that names these revisions is stored. */
  async prune(set: ConfigMapSet, content: Content): Promise<void> {
    const { currentRevision, updateRevision } = set.status ?? {};
    const inUse = new Set([
      ...this.#held.keys(),
      currentRevision ?? '',
      updateRevision ?? '',
      content.bundle?.revision ?? '',
    ]);
    const surplus = prunable(this.#archive.history(set), inUse, set.spec.revisionHistoryLimit);
    await Promise.all(surplus.map((stored) => this.#archive.remove(stored)));
  }

  /** Stores the content, and says which revision the spec asks for, or why there is none. */
  async #wishOf(set: ConfigMapSet, { bundle, faults, missing }: Content): Promise<Revision | Cause> {
    const { customVersion, targetRevisionName } = set.spec;
    // An edit of a source makes new content under an unchanged spec, and that content gets no alias.
    const isTaken = bundle && customVersion && aliasHolder(this.#archive.history(set), customVersion, bundle.revision);
    const alias = isTaken ? undefined : customVersion || undefined;
    if (bundle) await this.#archive.store(set, bundle, alias);

    if (targetRevisionName) {
      const history = this.#archive.history(set);
      const pinned = findRevision(history, targetRevisionName);
      if (!pinned)
        return (
          this.#deletedPin(set) ?? { reason: 'UnknownRevision', message: unknownRevision(history, targetRevisionName) }
        );
      const { id, customVersions } = pinned;
      return {
        id,
        customVersion: customVersions.includes(targetRevisionName) ? targetRevisionName : customVersions[0],
      };
    }
    if (bundle) return { id: bundle.revision, customVersion: alias };
    const reason = faults.length > 0 ? 'InvalidContent' : 'SourceMissing';
    return { reason, message: describeFaults([...faults, ...missing]) };
  }

  /** The pin was resolved before, so its ControllerRevision has been deleted, and is about to be brought back. */
  #deletedPin({ metadata, status }: ConfigMapSet): Revision | undefined {
    const stall = status?.conditions?.find(({ type }) => type === 'Stalled');
    if (!status?.updateRevision || status.observedGeneration !== metadata.generation) return undefined;
    if (stall?.reason === 'UnknownRevision') return undefined;
    return { id: status.updateRevision, customVersion: status.updateCustomVersion };
  }

  /** Returns the update or the current revision, if its content is nowhere to be found. */
  async #stock(
    set: ConfigMapSet,
    update: string | undefined,
    fresh: Bundle | undefined,
    pods: readonly Member[],
  ): Promise<string | undefined> {
    const essential = [update, set.status?.currentRevision].filter((id) => id !== undefined);
    const inUse = new Set([...essential, ...revisionsOfPods(pods)]);
    const now = performance.now();
    for (const id of inUse) {
      const bundle =
        this.#held.get(id)?.bundle ??
        (fresh?.revision === id ? fresh : (this.#hubs.find(id) ?? (await this.#archive.load(set, id))));
      if (bundle) this.#held.set(id, { bundle, until: Infinity });
    }
    for (const [id, held] of this.#held) {
      if (inUse.has(id)) continue;
      held.until = Math.min(held.until, now + LINGER_MS);
      if (held.until <= now) this.#held.delete(id);
      else this.#waker.after(held.until - now);
    }

    const bundlesOf = (ids: Iterable<string>): Bundle[] => [...ids].flatMap((id) => this.#held.get(id)?.bundle ?? []);
    await this.#archive.repair(set, bundlesOf(inUse));
    await this.#hubs.deliver(set, bundlesOf(new Set([...inUse, ...this.#held.keys()])));
    return essential.find((id) => !this.#held.has(id));
  }
}

function revisionLost(id: string): Cause {
  return {
    reason: 'RevisionLost',
    message: `neither a hub nor a ControllerRevision holds revision ${id}. Apply its content again, or roll to another`,
  };
}
