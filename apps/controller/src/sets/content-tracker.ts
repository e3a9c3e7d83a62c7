import { isDeepStrictEqual } from 'node:util';
import { findCondition, RETRY_ANNOTATION, type ConfigMapSet, type ConfigMapSetSpec } from '@configmapset/api';
import {
  hasSameContent,
  nextReadAt,
  NO_CHANGES,
  recordRead,
  recordSourceEdit,
  recordSpecChange,
} from '@configmapset/core/content';
import pLimit, { type LimitFunction } from 'p-limit';
import { cachedVersions, readContent, type ReadContent, type SourceVersions } from '../content/read.ts';
import type { Context } from '../context.ts';
import { BackgroundTask } from './background-task.ts';
import { SourceComparison } from './source-comparison.ts';
import type { Requeue } from './requeue.ts';

/** For content whose check ran out of time. */
const RETRY_MS = 60_000;
/** The renderer's backlog is left to admission, where somebody is waiting. */
const READS_PER_NAMESPACE = 2;

const turns = new Map<string, LimitFunction>();

export interface TrackedContent extends ReadContent {
  /** A source holds newer data, which will roll out once it has been read. */
  pending: boolean;
}

interface Rendered {
  spec: ConfigMapSetSpec;
  /** The content is given out under this version of the spec, and no other. */
  specVersion: string;
  content: ReadContent;
  comparison: SourceComparison;
  until: number;
}

/** Renders one set's content once for each version of it, in the background: a schema may take seconds. */
export class ContentTracker {
  readonly #context: Context;
  readonly #requeue: Requeue;
  readonly #reading: BackgroundTask<Rendered>;
  #rendered: Rendered | undefined;
  #seen: { specVersion: string; versions: SourceVersions } | undefined;
  #changes = NO_CHANGES;

  constructor(context: Context, requeue: Requeue) {
    this.#context = context;
    this.#requeue = requeue;
    this.#reading = new BackgroundTask(requeue);
  }

  /**
   * While edits of sources wait to be read, this is the content from before. After a change of the spec or a retry it is
   * nothing until the sources have been quiet: the change may be meant for an edit that comes with it, and would send
   * the content from before to more pods, even if that has failed. The set is requeued when there is more to say. A failed
   * read is thrown by the next call.
   */
  contentOf(set: ConfigMapSet): TrackedContent | undefined {
    this.#rendered = this.#reading.take() ?? this.#rendered;
    const versions = cachedVersions(set, this.#context);
    this.#recordChanges(set, versions);
    if (!this.#reading.isUnderWay) this.#refreshWhenDue(set, versions);

    if (this.#rendered?.specVersion !== specVersionOf(set)) return undefined;
    const { content, comparison } = this.#rendered;
    // A pinned set stores new content, but does not roll it out.
    return { ...content, pending: !set.spec.targetRevisionName && comparison.differs(set, versions) };
  }

  #recordChanges(set: ConfigMapSet, versions: SourceVersions): void {
    const specVersion = specVersionOf(set);
    const seen = this.#seen ?? {
      specVersion: specVersionOf(set, set.status?.observedGeneration),
      versions: set.status?.observedSources ?? {},
    };
    this.#seen = { specVersion, versions };
    // With no sources there is nothing to merge, and pods under admission wait for a first revision.
    if (Object.keys(versions).length === 0 || !set.status?.updateRevision) {
      this.#changes = NO_CHANGES;
      return;
    }
    const now = performance.now();
    if (specVersion !== seen.specVersion) this.#changes = recordSpecChange(this.#changes, now);
    if (!isDeepStrictEqual(versions, seen.versions)) this.#changes = recordSourceEdit(this.#changes, now);
  }

  #refreshWhenDue(set: ConfigMapSet, versions: SourceVersions): void {
    const rendered = this.#rendered;
    const now = performance.now();
    const specChanged = rendered?.specVersion !== specVersionOf(set);
    const isUpToDate =
      rendered !== undefined &&
      now < rendered.until &&
      isDeepStrictEqual(rendered.content.versions, versions) &&
      (!specChanged || hasSameContent(rendered.spec, set.spec));

    if (specChanged || !isUpToDate) {
      const rolloutInProgress = rendered !== undefined && isRollingOut(set, rendered.content);
      const waitMs = nextReadAt(this.#changes, { specChanged, rolloutInProgress }) - now;
      if (waitMs > 0) return this.#requeue.after(waitMs);
    }
    this.#changes = recordRead(this.#changes);
    if (!isUpToDate) return this.#reading.start(this.#read(set));
    this.#rendered = { ...rendered, spec: set.spec, specVersion: specVersionOf(set) };
    if (rendered.content.transient) this.#requeue.after(rendered.until - now);
  }

  async #read(set: ConfigMapSet): Promise<Rendered> {
    const content = await inTurn(set.metadata.namespace, () => readContent(set, this.#context));
    return {
      spec: set.spec,
      specVersion: specVersionOf(set),
      content,
      comparison: new SourceComparison(content, this.#context, this.#requeue),
      until: content.transient ? performance.now() + RETRY_MS : Infinity,
    };
  }
}

/** The retry annotation counts as part of the spec: like a new effect, it starts a failed revision again. */
function specVersionOf({ metadata }: ConfigMapSet, generation = metadata.generation): string {
  return `${generation}/${metadata.annotations?.[RETRY_ANNOTATION] ?? ''}`;
}

/** False for a rollout that has failed, or is stalled, paused or resting at a partition. */
function isRollingOut({ status }: ConfigMapSet, content: ReadContent): boolean {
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
