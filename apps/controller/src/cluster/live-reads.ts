import type { CallOptions, Informer, KubeObject, Selector } from '@configmapset/kube';

/** With more callers than this, one list of the whole namespace is cheaper than one for each. */
const MAX_SELECTORS = 3;

interface Read {
  /** Undefined stands for the whole namespace. */
  selectors: (Selector | undefined)[];
  hasBegun: boolean;
  done: Promise<void>;
}

/**
 * Brings a cache up to the present. The API server may read a whole namespace to answer any list, whatever its
 * selector, so a namespace has one read at a time, and all who ask meanwhile share the next.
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

  /** Resolves after a list that began after this call. */
  refresh(namespace: string, selector?: Selector): Promise<void> {
    const last = this.#reads.get(namespace);
    if (last && !last.hasBegun) {
      last.selectors.push(selector);
      return last.done;
    }
    const begin = (): Promise<void> => this.#list(namespace, read);
    const read: Read = {
      selectors: [selector],
      hasBegun: false,
      done: (last?.done ?? Promise.resolve()).then(begin, begin),
    };
    this.#reads.set(namespace, read);
    return read.done;
  }

  async #list(namespace: string, read: Read): Promise<void> {
    read.hasBegun = true;
    const isWhole = read.selectors.length > MAX_SELECTORS || read.selectors.includes(undefined);
    try {
      for (const selector of isWhole ? [undefined] : read.selectors) {
        await this.#informer.refresh(namespace, selector, this.#options);
      }
    } finally {
      if (this.#reads.get(namespace) === read) this.#reads.delete(namespace);
    }
  }
}
