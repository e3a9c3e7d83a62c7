import { findCondition, type ConfigMapSet } from '@configmapset/api';
import { describeFieldErrors } from '@configmapset/core/admission';
import type { Content } from '@configmapset/core/content';
import { aliasHolder, findRevision, prunable, revisionsOfPods, unknownRevision } from '@configmapset/core/revisions';
import {
  currentRevisionOf,
  revisionLost,
  type Cause,
  type ManagedPod,
  type Revision,
} from '@configmapset/core/rollout';
import type { Bundle } from '@configmapset/protocol';
import type { Context } from '../context.ts';
import { RevisionHistory } from './revision-history.ts';
import { ContentTracker } from './content-tracker.ts';
import type { RevisionSource, SyncedRevisions } from './ports.ts';
import { Hubs } from './hubs.ts';
import { isPolicyRefusal } from './refusal.ts';
import type { Requeue } from './requeue.ts';

/** A pod that was admitted with a revision shows in the cache a moment later, so a revision outlasts its last use. */
const LINGER_MS = 3000;

/** Sees to it that what the spec asks for, and every revision that a pod may load, is stored and in the hubs. */
export class RevisionSync implements RevisionSource {
  readonly #content: ContentTracker;
  readonly #history: RevisionHistory;
  readonly #hubs: Hubs;
  readonly #requeue: Requeue;
  /** The revisions in use. With these, a revision survives the loss of its hub and its ControllerRevision at once. */
  #held = new Map<string, { bundle: Bundle; until: number }>();

  constructor(context: Context, requeue: Requeue) {
    this.#content = new ContentTracker(context, requeue);
    this.#history = new RevisionHistory(context);
    this.#hubs = new Hubs(context);
    this.#requeue = requeue;
  }

  async sync(set: ConfigMapSet, pods: readonly ManagedPod[]): Promise<SyncedRevisions | undefined> {
    const content = this.#content.contentOf(set);
    if (!content) return undefined;
    const { updateRevision, updateCustomVersion } = set.status ?? {};
    const last = updateRevision ? { id: updateRevision, customVersion: updateCustomVersion } : undefined;
    const synced = (update: Revision | undefined, problem?: Cause): SyncedRevisions => ({
      update,
      problem,
      history: this.#history.list(set).map(({ id }) => id),
      sourceVersions: content.versions,
      contentPending: content.pending,
      truncateHistory: (stored) => this.#truncateHistory(stored, content),
    });

    await this.#hubs.observe(set);
    const conflict = this.#hubs.conflict(set);
    if (conflict) return synced(last, conflict);
    const alias = this.#aliasOf(set, content);
    const unstored = content.bundle && (await refusalOf(this.#history.store(set, content.bundle, alias)));
    const desired = this.#pinOf(set) ?? unstored ?? revisionOfContent(content, alias);
    const update = 'id' in desired ? desired : last;
    const current = update && currentRevisionOf(set, update, pods).id;
    await this.#hold(set, [update?.id, current], content.bundle, pods);
    const undelivered = await refusalOf(this.#hubs.deliver(set, this.#bundles()));
    const unrepaired = await refusalOf(this.#history.repair(set, this.#bundles(Infinity)));

    const lost = update && !this.#held.has(update.id) ? revisionLost(update.id) : undefined;
    const problem = ('id' in desired ? undefined : desired) ?? undelivered ?? lost ?? unrepaired;
    const currentIsLost = current !== undefined && !this.#held.has(current);
    return { ...synced(undelivered || lost ? last : update, problem), currentIsLost };
  }

  async #truncateHistory(set: ConfigMapSet, content: Content): Promise<void> {
    const { currentRevision, updateRevision, baking } = set.status ?? {};
    const fallback = baking && Date.now() < Date.parse(baking.until) ? baking.previousRevision : undefined;
    const history = this.#history.list(set);
    // Were the revision that has the spec's alias pruned, the alias would pass to other content.
    const named = history.find(({ customVersions }) => customVersions.includes(set.spec.customVersion ?? ''));
    const inUse = [
      ...this.#held.keys(),
      currentRevision,
      updateRevision,
      fallback,
      content.bundle?.revision,
      named?.id,
    ];
    const surplus = prunable(history, new Set(inUse.filter((id) => id !== undefined)), set.spec.revisionHistoryLimit);
    await Promise.all(surplus.map((stored) => this.#history.remove(stored)));
  }

  /** An edit of a source makes new content under an unchanged spec, and that content gets no alias. */
  #aliasOf(set: ConfigMapSet, { bundle }: Content): string | undefined {
    const { customVersion } = set.spec;
    if (!bundle || !customVersion) return undefined;
    return aliasHolder(this.#history.list(set), customVersion, bundle.revision) ? undefined : customVersion;
  }

  #pinOf(set: ConfigMapSet): Revision | Cause | undefined {
    const wanted = set.spec.targetRevisionName;
    if (!wanted) return undefined;
    const history = this.#history.list(set);
    const pinned = findRevision(history, wanted);
    if (!pinned) return deletedPin(set) ?? { reason: 'UnknownRevision', message: unknownRevision(history, wanted) };
    const { id, customVersions } = pinned;
    return { id, customVersion: customVersions.includes(wanted) ? wanted : customVersions[0] };
  }

  /** Keeps the bundles of the revisions in use, as far as they can be found. */
  async #hold(
    set: ConfigMapSet,
    essential: readonly (string | undefined)[],
    fresh: Bundle | undefined,
    pods: readonly ManagedPod[],
  ): Promise<void> {
    const inUse = new Set([...essential.filter((id) => id !== undefined), ...revisionsOfPods(pods)]);
    const now = performance.now();
    const held = new Map<string, { bundle: Bundle; until: number }>();
    for (const id of inUse) {
      const bundle =
        this.#held.get(id)?.bundle ??
        (fresh?.revision === id ? fresh : (this.#hubs.find(id) ?? (await this.#history.load(set, id))));
      if (bundle) held.set(id, { bundle, until: Infinity });
    }
    for (const [id, { bundle, until: before }] of this.#held) {
      const until = Math.min(before, now + LINGER_MS);
      if (inUse.has(id) || until <= now) continue;
      held.set(id, { bundle, until });
      this.#requeue.after(until - now);
    }
    this.#held = held;
  }

  /** Those that are held at least until then, the most pressing first. */
  #bundles(until = 0): Bundle[] {
    return [...this.#held.values()].filter((held) => held.until >= until).map(({ bundle }) => bundle);
  }
}

function revisionOfContent({ bundle, faults, missing }: Content, customVersion: string | undefined): Revision | Cause {
  if (bundle) return { id: bundle.revision, customVersion };
  const reason = faults.length > 0 ? 'InvalidContent' : 'SourceMissing';
  return { reason, message: describeFieldErrors([...faults, ...missing]) };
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
