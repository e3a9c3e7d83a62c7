import { isDeepStrictEqual } from 'node:util';
import type { ConfigMapSet } from '@configmapset/api';
import { hasNewData, type ReadContent, type SourceVersions } from '../content/read.ts';
import type { Context } from '../context.ts';
import { BackgroundTask } from './background-task.ts';
import type { Requeue } from './requeue.ts';

/**
 * Finds out whether the sources' data has changed since one read. The cache holds only their resourceVersions, which
 * also move with labels and annotations, and such an edit must not take a set out of Ready.
 */
export class SourceComparison {
  readonly #content: ReadContent;
  readonly #context: Context;
  readonly #comparing: BackgroundTask<boolean>;
  #compared: SourceVersions;
  #differs = false;

  constructor(content: ReadContent, context: Context, requeue: Requeue) {
    this.#content = content;
    this.#context = context;
    this.#comparing = new BackgroundTask(requeue);
    this.#compared = content.versions;
  }

  /** The result so far: the set is requeued when there is a newer one. Once it is true, it costs no more requests. */
  differs(set: ConfigMapSet, versions: SourceVersions): boolean {
    this.#differs ||= this.#comparing.take() ?? false;
    if (this.#differs || this.#comparing.isUnderWay || isDeepStrictEqual(versions, this.#compared)) {
      return this.#differs;
    }
    const edited = Object.keys(versions).filter((key) => versions[key] !== this.#compared[key]);
    this.#compared = versions;
    // A source that cannot be fetched may have changed. The next read reports the error.
    this.#comparing.start(hasNewData(set, edited, this.#content, this.#context).catch(() => true));
    return false;
  }
}
