import type { ConfigMapSet, Hold } from '@configmapset/api';
import {
  copiesBundle,
  copiesByRevision,
  desiredCopies,
  jointSecrets,
  laggingSecrets,
  revisionByCopies,
  type Copies,
  type Copy,
} from '@configmapset/core/adoption';
import { revisionsInReach } from '@configmapset/core/revisions';
import {
  hasFinished,
  revisionLost,
  type Cause,
  type ManagedPod,
  type ObservedWorkload,
  type Revision,
} from '@configmapset/core/rollout';
import { sourceId, splitId } from '@configmapset/core/workloads';
import type { LeaderContext } from '../context.ts';
import { refusalOf } from '../refusal.ts';
import type { Requeue } from '../requeue.ts';
import { ContentTracker } from '../revisions/content-tracker.ts';
import { resolvePins } from '../revisions/pins.ts';
import { lastUpdateOf, RevisionHistory } from '../revisions/revision-history.ts';
import type { RevisionSource, SyncedRevisions } from '../sets/ports.ts';
import { CopyHubs } from './copy-hubs.ts';
import { CopyReader, type CopiedContent } from './copy-reader.ts';
import { CopyStore } from './copy-store.ts';
import { inheritedCopies } from './inherit.ts';

type Content = NonNullable<CopiedContent['revision']>;

/** Sees to it that what an adopting set's pods should have is stored: the revision, and each copy that it lists. */
export class CopySync implements RevisionSource {
  readonly #context: LeaderContext;
  readonly #store: CopyStore;
  readonly #reader: CopyReader;
  readonly #hubs: CopyHubs;
  readonly #content: ContentTracker<CopiedContent>;
  readonly #history: RevisionHistory;
  /** The revisions in reach. With these, one survives the deletion of its ControllerRevision. */
  #held = new Map<string, Copies>();
  /** The copies that could not be made again from the content that was last read. */
  #lost = { of: '', copies: new Set<string | undefined>() };
  #hasLookedForWorkload = false;

  constructor(set: ConfigMapSet, context: LeaderContext, requeue: Requeue) {
    this.#context = context;
    this.#store = new CopyStore(set, context);
    this.#hubs = new CopyHubs(set, this.#store, context);
    this.#reader = new CopyReader(this.#store, context);
    this.#content = new ContentTracker(this.#reader, context.sources, requeue);
    this.#history = new RevisionHistory(context);
  }

  stop(): void {
    this.#content.stop();
  }

  async sync(set: ConfigMapSet, pods: readonly ManagedPod[]): Promise<SyncedRevisions | undefined> {
    const request = { set, workloads: await this.#workloadsOf(set, pods) };
    const { references, skippedSecrets } = this.#reader.scopeOf(request);
    const isNew = request.workloads.length > 0 && !set.status?.currentRevision && this.#history.list(set).length === 0;
    // A pod may name the copy of a Secret that the controller has since lost the right to read.
    const readable = pods.filter(
      ({ copies }) => skippedSecrets.length === 0 || copies.every((id) => splitId(id).kind !== 'Secret'),
    );
    const inherited = isNew ? await inheritedCopies(readable, references, this.#store) : undefined;
    if (inherited) await this.#history.store(set, copiesBundle(inherited), undefined);
    const content = this.#content.contentOf(request);
    if (!content) return undefined;

    const revision = request.workloads.length > 0 ? content.revision : undefined;
    if (revision && revision.bundle.revision !== this.#lost.of)
      this.#lost = { of: revision.bundle.revision, copies: new Set() };
    const unrepaired = await refusalOf(this.#repair(set, pods, revision));
    const alias = revision && this.#history.aliasFor(set, revision.bundle.revision);
    const unstored = revision && (await refusalOf(this.#history.store(set, revision.bundle, alias)));
    const pins = resolvePins(set, this.#history.list(set), request.workloads);
    const [workload] = pins.workloads;
    const pin = workload?.pin ?? pins.target?.id;

    let chosen = { update: lastUpdateOf(set), hold: set.status?.hold };
    let problem = workload ? (pins.problem ?? unstored) : workloadMissing(set, this.#context);
    if (workload && revision && !problem) {
      problem = await refusalOf(this.#choose(set, workload, revision, pin).then((next) => void (chosen = next)));
    }
    const history = copiesByRevision(this.#history.list(set));
    const lost = new Set([...history].flatMap(([id, copies]) => (copies.some((copy) => this.#isLost(copy)) ? id : [])));
    const { currentRevision = '' } = set.status ?? {};
    const { undeliverable, problem: undelivered } = await this.#hubs.deliver(
      set,
      pods,
      [chosen.update?.id ?? '', currentRevision],
      history,
    );
    if (undelivered) chosen = { update: lastUpdateOf(set), hold: set.status?.hold };
    const { update } = chosen;
    return {
      ...chosen,
      problem:
        problem ??
        undelivered ??
        content.problem ??
        (update && lost.has(update.id) ? revisionLost(update.id) : unrepaired),
      history: [...history.keys()],
      sourceVersions: content.versions,
      contentPending: content.pending,
      currentIsLost: currentRevision !== '' && (lost.has(currentRevision) || !history.has(currentRevision)),
      workloads: pins.workloads,
      adoption: {
        history,
        lost,
        undeliverable,
        skippedSecrets,
        jointSecrets:
          workload && revision
            ? jointSecrets({
                set,
                workload,
                content: { id: revision.bundle.revision, copies: revision.copies },
                history,
              })
            : (set.status?.jointSecrets ?? []),
        laggingSecrets: (id) =>
          workload && revision ? laggingSecrets(revision.copies, history.get(id) ?? [], { workload }) : [],
      },
      recordOutcomes: (next) => this.#history.recordOutcomes(set, next),
      truncateHistory: (stored) => {
        const inReach = revisionsInReach(stored, Date.now());
        this.#held = new Map([...history].filter(([id]) => inReach.includes(id)));
        const ofPods = pods.flatMap((pod) =>
          pod.delivery ? [pod.delivery.revision, pod.target?.revision] : revisionByCopies(pod, history),
        );
        return this.#history.truncate(stored, [...inReach, ...ofPods, update?.id, revision?.bundle.revision, pin]);
      },
    };
  }

  /** Helm applies a set just after its workload, and the set must not read Stalled while the watch catches up. */
  async #workloadsOf(set: ConfigMapSet, pods: readonly ManagedPod[]): Promise<ObservedWorkload[]> {
    const { workloads } = this.#context;
    const { workloadRef } = set.spec;
    const { namespace } = set.metadata;
    if (workloadRef && !this.#hasLookedForWorkload && !workloads.get(namespace, workloadRef))
      await workloads.read(namespace, workloadRef);
    this.#hasLookedForWorkload = true;
    return workloads.of(set, pods);
  }

  async #repair(set: ConfigMapSet, pods: readonly ManagedPod[], content: Content | undefined): Promise<void> {
    const stored = new Set(this.#history.list(set).map(({ id }) => id));
    const deleted = [...this.#held].flatMap(([id, copies]) => (stored.has(id) ? [] : copiesBundle(copies)));
    await this.#history.repair(set, deleted);
    const history = copiesByRevision(this.#history.list(set));
    const copiesOf = (ids: (string | undefined)[]): Copy[] =>
      [...new Set(ids)].flatMap((id) => history.get(id ?? '') ?? []);
    // The sweeper keeps just these, and would delete any other again.
    const named = new Set(pods.flatMap(({ object, copies }) => (hasFinished(object) ? [] : copies)));
    const ofPods = copiesOf([...history.keys()]).filter(({ kind, copy = '' }) => named.has(sourceId(kind, copy)));
    await this.#restore([...copiesOf(revisionsInReach(set, Date.now())), ...ofPods]);

    // Without these a pod could not start, and new ones would get a revision that nothing has proven.
    const { currentRevision, updateRevision, baking } = set.status ?? {};
    const needed = [...copiesOf([currentRevision, updateRevision, baking?.previousRevision]), ...ofPods];
    const hasOriginal = (copy: Copy): boolean => content?.copies.some((each) => each.copy === copy.copy) === true;
    await this.#store.keepSpares(needed.filter((copy) => !hasOriginal(copy)));
  }

  /** Status names a revision only once it and all its copies are stored, so admission never names a missing one. */
  async #choose(
    set: ConfigMapSet,
    workload: ObservedWorkload,
    { bundle, copies }: Content,
    pin: string | undefined,
  ): Promise<{ update: Revision | undefined; hold: Hold | undefined }> {
    const history = copiesByRevision(this.#history.list(set));
    const exists = (copy: Copy): boolean => !this.#isLost(copy);
    const input = { set, workload, content: { id: bundle.revision, copies }, pin, history, exists };
    let desired = desiredCopies(input);
    // In place of an old copy that turns out to be gone, the pods get the content's own.
    if (!(await this.#restore(desired.copies))) desired = desiredCopies(input);
    if (!(await this.#restore(desired.copies))) return { update: lastUpdateOf(set), hold: set.status?.hold };

    const made = desired.copies === copies ? bundle : copiesBundle(desired.copies);
    if (!history.has(made.revision)) await this.#history.store(set, made, undefined);
    const [customVersion] = this.#history.list(set).find(({ id }) => id === made.revision)?.customVersions ?? [];
    return { update: { id: made.revision, customVersion }, hold: desired.hold };
  }

  /** Returns whether all exist. */
  async #restore(copies: Copies): Promise<boolean> {
    for (const copy of copies)
      if (!this.#isLost(copy) && !(await this.#store.restore(copy))) this.#lost.copies.add(copy.copy);
    return !copies.some((copy) => this.#isLost(copy));
  }

  #isLost(copy: Copy): boolean {
    return this.#lost.copies.has(copy.copy) && !this.#store.isCached(copy);
  }
}

function workloadMissing({ metadata, spec: { workloadRef } }: ConfigMapSet, { setIndex }: LeaderContext): Cause {
  const subject = `${workloadRef?.kind} ${workloadRef?.name}`;
  const acting = setIndex.adopting(metadata.namespace, workloadRef)?.metadata.name ?? metadata.name;
  const message =
    acting === metadata.name
      ? `${subject} does not exist, or its pod template lacks the annotation configmapset.kruise.io/auto: rollout`
      : `ConfigMapSet ${acting} adopts ${subject}. Delete one of the two sets`;
  return { reason: 'WorkloadMissing', message };
}
