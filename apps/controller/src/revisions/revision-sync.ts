import { hubNames, type ConfigMapSet } from '@configmapset/api';
import { describeFieldErrors } from '@configmapset/core/admission';
import type { Content } from '@configmapset/core/content';
import { holdOfFiles, revisionsInReach, revisionsOfPods } from '@configmapset/core/revisions';
import {
  currentRevisionOf,
  revisionLost,
  type Cause,
  type ManagedPod,
  type Revision,
} from '@configmapset/core/rollout';
import { keyOf } from '@configmapset/kube';
import type { Bundle } from '@configmapset/protocol';
import { fileReader, type ReadContent } from '../content/read.ts';
import type { LeaderContext } from '../context.ts';
import { refusalOf } from '../refusal.ts';
import type { Requeue } from '../requeue.ts';
import type { RevisionSource, SyncedRevisions } from '../sets/ports.ts';
import { ContentTracker } from './content-tracker.ts';
import { hubsOfFiles, type Hubs } from './hubs.ts';
import { resolvePins } from './pins.ts';
import { lastUpdateOf, RevisionHistory } from './revision-history.ts';

/** A pod that was admitted with a revision shows in the cache a moment later, so a revision outlasts its last use. */
const LINGER_MS = 3000;

/** Sees to it that what the spec asks for, and every revision that a pod may load, is stored and in the hubs. */
export class RevisionSync implements RevisionSource {
  readonly #context: LeaderContext;
  readonly #content: ContentTracker<ReadContent>;
  readonly #history: RevisionHistory;
  readonly #hubs: Hubs;
  readonly #requeue: Requeue;
  readonly #onHubChange = (): void => this.#requeue.now();
  /** The revisions in use. With these, a revision survives the loss of its hub and its ControllerRevision at once. */
  #held = new Map<string, { bundle: Bundle; until: number }>();

  constructor({ metadata: { namespace, name } }: ConfigMapSet, context: LeaderContext, requeue: Requeue) {
    this.#context = context;
    this.#content = new ContentTracker(fileReader(context), context.sources, requeue);
    this.#history = new RevisionHistory(context);
    this.#hubs = hubsOfFiles(context);
    this.#requeue = requeue;
    const hubs = hubNames(name).map((hub) => keyOf({ namespace, name: hub }));
    context.sources.follow(this.#onHubChange, hubs);
  }

  stop(): void {
    this.#content.stop();
    this.#context.sources.follow(this.#onHubChange, []);
  }

  async sync(set: ConfigMapSet, pods: readonly ManagedPod[]): Promise<SyncedRevisions | undefined> {
    const workloads = this.#context.workloads.of(set, pods);
    const content = this.#content.contentOf({ set, workloads });
    if (!content) return undefined;
    const last = lastUpdateOf(set);
    const synced = (update: Revision | undefined, problem?: Cause): SyncedRevisions => ({
      update,
      problem,
      history: this.#history.list(set).map(({ id }) => id),
      sourceVersions: content.versions,
      contentPending: content.pending,
      workloads: resolvePins(set, this.#history.list(set), workloads).workloads,
      hold: set.status?.hold,
      recordOutcomes: (next) => this.#history.recordOutcomes(set, next),
      truncateHistory: (stored) =>
        this.#history.truncate(stored, [
          ...this.#held.keys(),
          ...revisionsInReach(stored, Date.now()),
          content.bundle?.revision,
        ]),
    });

    await this.#hubs.observe(set);
    const conflict = this.#hubs.conflict(set);
    if (conflict) return synced(last, conflict);
    const alias = content.bundle && this.#history.aliasFor(set, content.bundle.revision);
    const unstored = content.bundle && (await refusalOf(this.#history.store(set, content.bundle, alias)));
    const history = this.#history.list(set);
    const pins = resolvePins(set, history, workloads);
    const hold = content.bundle ? holdOfFiles(set, workloads, content.bundle.revision) : set.status?.hold;
    const held = history.find(({ id }) => id === hold?.revision);
    const pinned = set.spec.targetRevisionName ? (pins.target ?? pins.problem) : undefined;
    const undone = held && content.bundle && { id: held.id, customVersion: held.customVersions[0] };
    const desired = pinned ?? unstored ?? undone ?? revisionOfContent(content, alias);
    const update = 'id' in desired ? desired : last;
    const current = update && currentRevisionOf(set, update, pods).id;
    await this.#hold(set, [update?.id, current, ...pins.workloads.map(({ pin }) => pin)], content.bundle, pods);
    const undelivered = await refusalOf(this.#hubs.deliver(set, this.#bundles()));
    const unrepaired = await refusalOf(this.#history.repair(set, this.#bundles(Infinity)));

    const lost = update && !this.#held.has(update.id) ? revisionLost(update.id) : undefined;
    const problem = ('id' in desired ? undefined : desired) ?? undelivered ?? lost ?? pins.problem ?? unrepaired;
    const currentIsLost = current !== undefined && !this.#held.has(current);
    return {
      ...synced(undelivered || lost ? last : update, problem),
      currentIsLost,
      hold: held && !pinned ? hold : undefined,
    };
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
