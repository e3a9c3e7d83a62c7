import {
  coveringSelector,
  pause,
  selectorToString,
  type CallOptions,
  type Informer,
  type KubeObject,
  type Selector,
} from '@configmapset/kube';

/** With more selectors than this, one list of the whole namespace is cheaper than one for each. */
const MAX_LISTS = 3;
/** A longer one might not fit the 8 KiB that proxies allow a URL. */
const MAX_SELECTOR_LENGTH = 4000;
const POLL_MS = 20;

interface Caller {
  selector: Selector;
  patienceMs: () => number;
}

interface Read {
  callers: Caller[];
  hasBegun: boolean;
  done: Promise<void>;
}

/**
 * Brings a cache up to the present. The API server may read a whole namespace to answer any list, whatever its
 * selector, so a namespace has one list at a time, and all who ask meanwhile share the next.
 */
export class LiveReads<T extends KubeObject> {
  readonly #informer: Pick<Informer<T>, 'refresh'>;
  readonly #options: CallOptions;
  /** The newest of each namespace. */
  readonly #reads = new Map<string, Read>();

  constructor(informer: Pick<Informer<T>, 'refresh'>, options: CallOptions = {}) {
    this.#informer = informer;
    this.#options = options;
  }

  /**
   * Resolves after a list that began after this call.
   * @param patienceMs how long the list may wait for more callers. It is asked again as time passes.
   */
  refresh(namespace: string, selector: Selector = {}, patienceMs = (): number => 0): Promise<void> {
    const last = this.#reads.get(namespace);
    if (last && !last.hasBegun) {
      last.callers.push({ selector, patienceMs });
      return last.done;
    }
    const askedAt = performance.now();
    const begin = (): Promise<void> => this.#list(namespace, read, askedAt);
    const read: Read = {
      callers: [{ selector, patienceMs }],
      hasBegun: false,
      done: (last?.done ?? Promise.resolve()).then(begin, begin),
    };
    this.#reads.set(namespace, read);
    return read.done;
  }

  async #list(namespace: string, read: Read, askedAt: number): Promise<void> {
    while (read.callers.every(({ patienceMs }) => performance.now() - askedAt < patienceMs())) await pause(POLL_MS);
    read.hasBegun = true;
    try {
      for (const selector of listsFor(read.callers)) await this.#informer.refresh(namespace, selector, this.#options);
    } finally {
      if (this.#reads.get(namespace) === read) this.#reads.delete(namespace);
    }
  }
}

/** The selectors to list by: one that covers all the callers, where there is one. */
function listsFor(callers: readonly Caller[]): Selector[] {
  const distinct = [...new Map(callers.map(({ selector }) => [selectorToString(selector), selector])).values()];
  const shared = coveringSelector(distinct);
  const { length } = selectorToString(shared);
  if (length > 0 && length <= MAX_SELECTOR_LENGTH) return [shared];
  return distinct.length <= MAX_LISTS ? distinct : [{}];
}
