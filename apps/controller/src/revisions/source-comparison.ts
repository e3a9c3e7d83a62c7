import { isDeepStrictEqual } from 'node:util';
import type { ContentReader, ContentRequest, Reading, SourceVersions } from '../content/reader.ts';
import type { Requeue } from '../requeue.ts';
import { BackgroundTask } from './background-task.ts';

/**
 * Finds out whether the sources' data has changed since one read. The cache holds only their resourceVersions, which
 * also move with labels and annotations, and such an edit must not take a set out of Ready.
 */
export class SourceComparison<Content extends Reading> {
  readonly #content: Content;
  readonly #reader: ContentReader<Content>;
  readonly #comparing: BackgroundTask<boolean>;
  #compared: SourceVersions;
  #differs = false;

  constructor(content: Content, reader: ContentReader<Content>, requeue: Requeue) {
    this.#content = content;
    this.#reader = reader;
    this.#comparing = new BackgroundTask(requeue);
    this.#compared = content.versions;
  }

  /** The result so far: the set is requeued when there is a newer one. Once it is true, it costs no more requests. */
  differs(request: ContentRequest, versions: SourceVersions): boolean {
    this.#differs ||= this.#comparing.take() ?? false;
    if (this.#differs || this.#comparing.isUnderWay || isDeepStrictEqual(versions, this.#compared)) {
      return this.#differs;
    }
    const edited = Object.keys(versions).filter((key) => versions[key] !== this.#compared[key]);
    this.#compared = versions;
    // A source that cannot be fetched may have changed. The next read reports the error.
    this.#comparing.start(this.#reader.hasNewData(request, edited, this.#content).catch(() => true));
    return false;
  }
}
