import { findCondition, type ConfigMapSet } from '@configmapset/api';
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
  #held = new Map<string, { bundle: Bundle; until: number }>();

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
    const alias = this.#aliasOf(set, content);
    const unstored = content.bundle && (await refusalOf(this.#archive.store(set, content.bundle, alias)));
    const wish = this.#pinOf(set) ?? unstored ?? contentWish(content, alias);
    const update = 'id' in wish ? wish : last;
    const lost = await this.#hold(set, update?.id, content.bundle, pods);
    const undelivered = await refusalOf(this.#hubs.deliver(set, this.#bundles()));
    const unrepaired = await refusalOf(this.#archive.repair(set, this.#bundles(Infinity)));

    const problem = ('id' in wish ? undefined : wish) ?? undelivered ?? (lost ? revisionLost(lost) : unrepaired);
    return supplied(undelivered || lost === update?.id ? last : update, problem);
  }

  /** Call it once the status that names these revisions is stored. */
  async prune(set: ConfigMapSet, content: Content): Promise<void> {
    const { currentRevision, updateRevision } = set.status ?? {};
    const history = this.#archive.history(set);
    // Were the revision that has the spec's alias pruned, the alias would pass to other content.
    const named = history.find(({ customVersions }) => customVersions.includes(set.spec.customVersion ?? ''));
    const inUse = [...this.#held.keys(), currentRevision, updateRevision, content.bundle?.revision, named?.id];
    const surplus = prunable(history, new Set(inUse.filter((id) => id !== undefined)), set.spec.revisionHistoryLimit);
    await Promise.all(surplus.map((stored) => this.#archive.remove(stored)));
  }

  /** An edit of a source makes new content under an unchanged spec, and that content gets no alias. */
  #aliasOf(set: ConfigMapSet, { bundle }: Content): string | undefined {
    const { customVersion } = set.spec;
    if (!bundle || !customVersion) return undefined;
    return aliasHolder(this.#archive.history(set), customVersion, bundle.revision) ? undefined : customVersion;
  }

  #pinOf(set: ConfigMapSet): Revision | Cause | undefined {
    const wanted = set.spec.targetRevisionName;
    if (!wanted) return undefined;
    const history = this.#archive.history(set);
    const pinned = findRevision(history, wanted);
    if (!pinned) return deletedPin(set) ?? { reason: 'UnknownRevision', message: unknownRevision(history, wanted) };
    const { id, customVersions } = pinned;
    return { id, customVersion: customVersions.includes(wanted) ? wanted : customVersions[0] };
  }

  /** Takes hold of the revisions in use. Returns the update or the current one, if its content is nowhere to be found. */
  async #hold(
    set: ConfigMapSet,
    update: string | undefined,
    fresh: Bundle | undefined,
    pods: readonly Member[],
  ): Promise<string | undefined> {
    const essential = [update, set.status?.currentRevision].filter((id) => id !== undefined);
    const inUse = new Set([...essential, ...revisionsOfPods(pods)]);
    const now = performance.now();
    const held = new Map<string, { bundle: Bundle; until: number }>();
    for (const id of inUse) {
      const bundle =
        this.#held.get(id)?.bundle ??
        (fresh?.revision === id ? fresh : (this.#hubs.find(id) ?? (await this.#archive.load(set, id))));
      if (bundle) held.set(id, { bundle, until: Infinity });
    }
    for (const [id, { bundle, until: before }] of this.#held) {
      const until = Math.min(before, now + LINGER_MS);
      if (inUse.has(id) || until <= now) continue;
      held.set(id, { bundle, until });
      this.#waker.after(until - now);
    }
    this.#held = held;
    return essential.find((id) => !held.has(id));
  }

  /** Those that are held at least until then, the most pressing first. */
  #bundles(until = 0): Bundle[] {
    return [...this.#held.values()].filter((held) => held.until >= until).map(({ bundle }) => bundle);
  }
}

function contentWish({ bundle, faults, missing }: Content, customVersion: string | undefined): Revision | Cause {
  if (bundle) return { id: bundle.revision, customVersion };
  const reason = faults.length > 0 ? 'InvalidContent' : 'SourceMissing';
  return { reason, message: describeFaults([...faults, ...missing]) };
}

/** The pin was resolved before, so its ControllerRevision has been deleted, and is about to be brought back. */
function deletedPin({ metadata, status }: ConfigMapSet): Revision | undefined {
  const stall = findCondition(status, 'Stalled');
  if (!status?.updateRevision || status.observedGeneration !== metadata.generation) return undefined;
  if (stall?.reason === 'UnknownRevision') return undefined;
  return { id: status.updateRevision, customVersion: status.updateCustomVersion };
}

/** A quota that refuses one object must not stop the work on the others, nor the rollout that is under way. */
async function refusalOf(write: Promise<void>): Promise<Cause | undefined> {
  try {
    await write;
    return undefined;
  } catch (error) {
    if (!isPolicyRefusal(error)) throw error;
    return { reason: 'StorageRefused', message: error.message };
  }
}

function revisionLost(id: string): Cause {
  return {
    reason: 'RevisionLost',
    message: `neither a hub nor a ControllerRevision holds revision ${id}. Apply its content again, or roll to another`,
  };
}
