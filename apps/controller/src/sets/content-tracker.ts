import { isDeepStrictEqual } from 'node:util';
import type { ConfigMapSet, ConfigMapSetSpec } from '@configmapset/api';
import { hasSameContent } from '@configmapset/core/content';
import pLimit, { type LimitFunction } from 'p-limit';
import { cachedVersions, readContent, type ReadContent } from '../content/read.ts';
import type { Context } from '../context.ts';
import { BackgroundTask } from './background-task.ts';
import type { Requeue } from './requeue.ts';

/** Edits of sources are merged until this long has passed without one, but no longer than the limit. */
const QUIET_MS = 1000;
const MERGE_LIMIT_MS = 10_000;
/** For content whose check ran out of time. */
const RETRY_MS = 60_000;
/** The renderer's backlog is left to admission, where somebody is waiting. */
const READS_PER_NAMESPACE = 2;

const turns = new Map<string, LimitFunction>();

interface Rendered {
  spec: ConfigMapSetSpec;
  content: ReadContent;
  until: number;
}

/** Renders one set's content once for each version of it, in the background: a schema may take seconds. */
export class ContentTracker {
  readonly #context: Context;
  readonly #requeue: Requeue;
  readonly #reading: BackgroundTask<Rendered>;
  #rendered: Rendered | undefined;
  #merging: { inputs: unknown; firstAt: number; lastAt: number } | undefined;

  constructor(context: Context, requeue: Requeue) {
    this.#context = context;
    this.#requeue = requeue;
    this.#reading = new BackgroundTask(requeue);
  }

  /**
   * While new content is being merged or rendered, this is the content from before, or nothing if the spec no longer
   * asks for that. The set is woken when there is more to say. A failed read is thrown by the next call.
   */
  contentOf(set: ConfigMapSet): ReadContent | undefined {
    this.#rendered = this.#reading.take() ?? this.#rendered;
    const versions = cachedVersions(set, this.#context);
    const known = this.#knownFor(set.spec);
    const validMs = (this.#rendered?.until ?? 0) - performance.now();
    if (known && validMs > 0 && isDeepStrictEqual(known.versions, versions)) {
      if (known.transient) this.#requeue.after(validMs);
    } else if (!this.#reading.isUnderWay) {
      const waitMs = this.#timeToMerge(set, versions);
      if (waitMs > 0) this.#requeue.after(waitMs);
      else this.#reading.start(this.#read(set));
    }
    return known;
  }

  /** A new alias is meant for the content that comes with it, so it waits for that as an edit does. */
  #knownFor(spec: ConfigMapSetSpec): ReadContent | undefined {
    const rendered = this.#rendered;
    if (!rendered || rendered.spec.customVersion !== spec.customVersion) return undefined;
    if (!hasSameContent(rendered.spec, spec)) return undefined;
    rendered.spec = spec;
    return rendered.content;
  }

  async #read(set: ConfigMapSet): Promise<Rendered> {
    this.#merging = undefined;
    const content = await inTurn(set.metadata.namespace, () => readContent(set, this.#context));
    return { spec: set.spec, content, until: content.transient ? performance.now() + RETRY_MS : Infinity };
  }

  #timeToMerge({ metadata, status }: ConfigMapSet, versions: object): number {
    const inputs = [metadata.generation, versions];
    const isNews = !isDeepStrictEqual(inputs, [status?.observedGeneration, status?.observedSources]);
    if (!isNews || !status?.updateRevision || Object.keys(versions).length === 0) return 0;
    const now = performance.now();
    if (!this.#merging || !isDeepStrictEqual(this.#merging.inputs, inputs)) {
      this.#merging = { inputs, firstAt: this.#merging?.firstAt ?? now, lastAt: now };
    }
    return Math.min(this.#merging.lastAt + QUIET_MS, this.#merging.firstAt + MERGE_LIMIT_MS) - now;
  }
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
