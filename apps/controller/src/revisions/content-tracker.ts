import { isDeepStrictEqual } from 'node:util';
import { findCondition, RETRY_ANNOTATION, type ConfigMapSet } from '@configmapset/api';
import { nextReadAt, NO_CHANGES, recordRead, recordSourceEdit, recordSpecChange } from '@configmapset/core/content';
import pLimit, { type LimitFunction } from 'p-limit';
import type { SourceWatch } from '../cluster/source-watch.ts';
import type { ContentReader, ContentRequest, Reading, SourceVersions } from '../content/reader.ts';
import type { Requeue } from '../requeue.ts';
import { BackgroundTask } from './background-task.ts';
import { SourceComparison } from './source-comparison.ts';

/** For content whose check ran out of time. */
const RETRY_MS = 60_000;
/** The renderer's backlog is left to admission, where somebody is waiting. */
const READS_PER_NAMESPACE = 2;

const turns = new Map<string, LimitFunction>();

export type Tracked<Content> = Content & {
  /** A source holds newer data, which will roll out once it has been read. */
  pending: boolean;
};

interface Rendered<Content extends Reading> {
  request: ContentRequest;
  /** The content is given out under this version of the spec, and no other. */
  specVersion: string;
  content: Content;
  comparison: SourceComparison<Content>;
  until: number;
}

/** Reads one set's content once for each version of it, in the background: a schema may take seconds. */
export class ContentTracker<Content extends Reading> {
  readonly #reader: ContentReader<Content>;
  readonly #sources: SourceWatch;
  readonly #requeue: Requeue;
  readonly #onSourceChange = (): void => this.#requeue.now();
  readonly #reading: BackgroundTask<Rendered<Content>>;
  #rendered: Rendered<Content> | undefined;
  #seen: { specVersion: string; versions: SourceVersions } | undefined;
  /** Of each workload's template, by the workload's UID. */
  #templates: Map<string | undefined, string | undefined> | undefined;
  #templateEdits = 0;
  #changes = NO_CHANGES;

  constructor(reader: ContentReader<Content>, sources: SourceWatch, requeue: Requeue) {
    this.#reader = reader;
    this.#sources = sources;
    this.#requeue = requeue;
    this.#reading = new BackgroundTask(requeue);
  }

  stop(): void {
    this.#sources.follow(this.#onSourceChange, []);
  }

  /**
   * While edits of sources wait to be read, this is the content from before. After a change of the spec or of a pod
   * template, or a retry, it is nothing until the sources have been quiet: the change may be meant for an edit that comes
   * with it, and would send the content from before to more pods, even if that has failed. The set is requeued when there
   * is more to say. A failed read is thrown by the next call.
   */
  contentOf(request: ContentRequest): Tracked<Content> | undefined {
    const { set } = request;
    this.#rendered = this.#reading.take() ?? this.#rendered;
    const keys = this.#reader.sourcesOf(request);
    this.#sources.follow(this.#onSourceChange, keys);
    const versions = this.#sources.versionsOf(keys);
    this.#recordChanges(request, versions);
    if (!this.#reading.isUnderWay) this.#refreshWhenDue(request, versions);

    const rendered = this.#rendered;
    if (rendered?.specVersion !== this.#specVersionOf(set) || !this.#reader.isSame(rendered.request, request))
      return undefined;
    // A pinned set stores new content, but does not roll it out.
    return {
      ...rendered.content,
      pending: !set.spec.targetRevisionName && rendered.comparison.differs(request, versions),
    };
  }

  #recordChanges(request: ContentRequest, versions: SourceVersions): void {
    const { set } = request;
    const hasNewTemplate = this.#recordTemplates(request);
    const specVersion = this.#specVersionOf(set);
    const seen = this.#seen ?? {
      specVersion: this.#specVersionOf(set, set.status?.observedGeneration),
      versions: set.status?.observedSources ?? {},
    };
    this.#seen = { specVersion, versions };
    // Pods under admission wait for a first revision.
    if (!set.status?.updateRevision) {
      this.#changes = NO_CHANGES;
      return;
    }
    const now = performance.now();
    // With no sources there is nothing to merge, but Helm applies a set just after its workload.
    const hasSources = Object.keys(versions).length > 0;
    if (hasNewTemplate || (hasSources && specVersion !== seen.specVersion))
      this.#changes = recordSpecChange(this.#changes, now);
    if (hasSources && !isDeepStrictEqual(versions, seen.versions)) this.#changes = recordSourceEdit(this.#changes, now);
  }

  /** Whether somebody else has changed a template that was known before. */
  #recordTemplates({ set, workloads }: ContentRequest): boolean {
    const before =
      this.#templates ?? new Map(set.status?.workloads?.map(({ uid, templates }) => [uid, templates[0]?.base]));
    this.#templates = new Map(workloads.map(({ metadata, template }) => [metadata.uid, template.base]));
    const isEdited = this.#templates.entries().some(([uid, base]) => (before.get(uid) ?? base) !== base);
    if (!isEdited || set.spec.updateStrategy.releaseWindowSeconds === 0) return false;
    this.#templateEdits++;
    return true;
  }

  #refreshWhenDue(request: ContentRequest, versions: SourceVersions): void {
    const rendered = this.#rendered;
    const now = performance.now();
    const specVersion = this.#specVersionOf(request.set);
    const isSame = rendered !== undefined && this.#reader.isSame(rendered.request, request);
    const specChanged = rendered?.specVersion !== specVersion || !isSame;
    const isUpToDate = isSame && now < rendered.until && isDeepStrictEqual(rendered.content.versions, versions);

    if (specChanged || !isUpToDate) {
      const rolloutInProgress = rendered !== undefined && isRollingOut(request.set, rendered.content);
      const waitMs = nextReadAt(this.#changes, { specChanged, rolloutInProgress }) - now;
      if (waitMs > 0) return this.#requeue.after(waitMs);
    }
    this.#changes = recordRead(this.#changes);
    if (!isUpToDate) return this.#reading.start(this.#read(request, specVersion));
    this.#rendered = { ...rendered, request, specVersion };
    if (rendered.content.transient) this.#requeue.after(rendered.until - now);
  }

  async #read(request: ContentRequest, specVersion: string): Promise<Rendered<Content>> {
    const content = await inTurn(request.set.metadata.namespace, () => this.#reader.read(request));
    return {
      request,
      specVersion,
      content,
      comparison: new SourceComparison(content, this.#reader, this.#requeue),
      until: content.transient ? performance.now() + RETRY_MS : Infinity,
    };
  }

  /** The retry annotation counts as part of the spec: like a new effect, it starts a failed revision again. */
  #specVersionOf({ metadata }: ConfigMapSet, generation = metadata.generation): string {
    return `${generation}/${this.#templateEdits}/${metadata.annotations?.[RETRY_ANNOTATION] ?? ''}`;
  }
}

/** False for a rollout that has failed, or is stalled, paused or resting at a partition. */
function isRollingOut({ status }: ConfigMapSet, content: Reading): boolean {
  // Status does not show this content yet, so its rollout is about to start.
  if (!isDeepStrictEqual(status?.observedSources ?? {}, content.versions)) return true;
  const reconciling = findCondition(status, 'Reconciling');
  // With SourceChanged the set waits for the next read, so that read must not wait for the set.
  if (reconciling?.status !== 'True' || reconciling.reason === 'SourceChanged') return false;
  return status?.rollout?.stage !== 'Complete' && !status?.rollout?.failure;
}

async function inTurn<T>(namespace: string, read: () => Promise<T>): Promise<T> {
  const limit = turns.get(namespace) ?? pLimit(READS_PER_NAMESPACE);
  turns.set(namespace, limit);
  return limit(async () => {
    try {
      return await read();
    } finally {
      if (limit.activeCount + limit.pendingCount <= 1) turns.delete(namespace);
    }
  });
}
