import { isDeepStrictEqual } from 'node:util';
import type { ConfigMapSet } from '@configmapset/api';
import { describeFaults } from '@configmapset/core/admission';
import { cachedVersions, readContent, type ReadContent } from '../content/read.ts';
import type { Context } from '../context.ts';
import type { Waker } from './waker.ts';

/** Edits of sources are merged until this long has passed without one, but no longer than the limit. */
const QUIET_MS = 1000;
const MERGE_LIMIT_MS = 10_000;

/** Renders one set's content once for each version of its spec and sources. */
export class ContentTracker {
  readonly #context: Context;
  readonly #waker: Waker;
  #rendered: { generation: number | undefined; content: ReadContent } | undefined;
  #merging: { inputs: unknown; firstAt: number; lastAt: number } | undefined;

  constructor(context: Context, waker: Waker) {
    this.#context = context;
    this.#waker = waker;
  }

  /** While edits are being merged, this is the content from before them, or nothing if the spec has changed too. */
  async contentOf(set: ConfigMapSet): Promise<ReadContent | undefined> {
    const { generation } = set.metadata;
    const versions = cachedVersions(set, this.#context);
    const known = this.#rendered?.generation === generation ? this.#rendered?.content : undefined;
    if (known && isDeepStrictEqual(known.versions, versions)) return known;

    const waitMs = this.#timeToMerge(set, versions);
    if (waitMs > 0) {
      this.#waker.after(waitMs);
      return known;
    }
    const content = await readContent(set, this.#context);
    if (content.transient) throw new Error(describeFaults(content.faults));
    this.#merging = undefined;
    this.#rendered = { generation, content };
    return content;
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
