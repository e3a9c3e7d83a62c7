import { isApiError } from './api-error.ts';
import { type Backoff, backoffMs } from './backoff.ts';

export interface WorkQueueOptions {
  /** To throw is to be called again after a back-off. The signal aborts when the queue stops. */
  work: (key: string, signal: AbortSignal) => Promise<void>;
  /** Default 4. */
  concurrency?: number | undefined;
  backoff?: Backoff | undefined;
  onError?: ((error: unknown, key: string, failures: number) => void) | undefined;
  /** Called when the number of keys that wait for a worker changes. */
  onDepth?: ((depth: number) => void) | undefined;
  onDone?: ((report: WorkReport) => void) | undefined;
}

export interface WorkReport {
  key: string;
  failed: boolean;
  waitedSeconds: number;
  seconds: number;
}

const BACKOFF = { firstMs: 100, maxMs: 60_000 };
/** A longer time-out would fire at once. */
const MAX_DELAY_MS = 2 ** 31 - 1;

/** Runs keys in order of arrival. However often a key is added it waits once, and it never runs twice at a time. */
export class WorkQueue {
  readonly #options: WorkQueueOptions;
  /** With the time at which each was added. */
  readonly #waiting = new Map<string, number>();
  readonly #running = new Map<string, Promise<void>>();
  readonly #delayed = new Map<string, { dueAt: number; timer: NodeJS.Timeout }>();
  readonly #failures = new Map<string, number>();
  readonly #stopping = new AbortController();
  #dispatchIsDue = false;

  constructor(options: WorkQueueOptions) {
    const { concurrency = 4 } = options;
    if (!(concurrency >= 1)) throw new RangeError(`A work queue's concurrency must be at least 1, not ${concurrency}`);
    this.#options = options;
  }

  get depth(): number {
    return this.#waiting.size;
  }

  /** How long the next key in line has waited for a worker. */
  get lagMs(): number {
    for (const [key, addedAt] of this.#waiting) if (!this.#running.has(key)) return performance.now() - addedAt;
    return 0;
  }

  /** A key that is running now runs once more afterwards. This does not wait out a back-off: it is news. */
  add(key: string): void {
    if (this.#stopping.signal.aborted || this.#waiting.has(key)) return;
    this.#waiting.set(key, performance.now());
    this.#options.onDepth?.(this.depth);
    this.#dispatchSoon();
  }

  /** Of two delays for one key, the one that ends first holds. */
  addAfter(key: string, delayMs: number): void {
    if (this.#stopping.signal.aborted) return;
    const dueAt = performance.now() + delayMs;
    const earlier = this.#delayed.get(key);
    if (earlier && earlier.dueAt <= dueAt) return;
    clearTimeout(earlier?.timer);
    const fire = (): void => {
      this.#delayed.delete(key);
      this.add(key);
    };
    this.#delayed.set(key, { dueAt, timer: setTimeout(fire, Math.min(Math.max(0, Math.ceil(delayMs)), MAX_DELAY_MS)) });
  }

  /** Drops what waits, aborts the signal of what runs, and resolves when that has returned. It is final. */
  async stop(): Promise<void> {
    this.#stopping.abort();
    for (const { timer } of this.#delayed.values()) clearTimeout(timer);
    this.#delayed.clear();
    this.#waiting.clear();
    this.#options.onDepth?.(0);
    await Promise.all(this.#running.values());
  }

  /** Yielding to the event loop merges a burst into one run, and keeps a key that adds itself from starving I/O. */
  #dispatchSoon(): void {
    if (this.#dispatchIsDue) return;
    this.#dispatchIsDue = true;
    setImmediate(() => {
      this.#dispatchIsDue = false;
      for (const [key, addedAt] of this.#waiting) {
        if (this.#running.size >= (this.#options.concurrency ?? 4)) break;
        if (!this.#running.has(key)) this.#launch(key, addedAt);
      }
    });
  }

  #launch(key: string, addedAt: number): void {
    this.#waiting.delete(key);
    this.#options.onDepth?.(this.depth);
    const run = this.#run(key, addedAt).finally(() => {
      this.#running.delete(key);
      this.#dispatchSoon();
    });
    this.#running.set(key, run);
  }

  async #run(key: string, addedAt: number): Promise<void> {
    const { work, backoff = BACKOFF, onError, onDone } = this.#options;
    const startedAt = performance.now();
    try {
      await work(key, this.#stopping.signal);
      this.#failures.delete(key);
    } catch (error) {
      if (this.#stopping.signal.aborted) return;
      const failures = (this.#failures.get(key) ?? 0) + 1;
      const askedMs = isApiError(error) ? (error.retryAfterSeconds ?? 0) * 1000 : 0;
      this.#failures.set(key, failures);
      this.addAfter(key, askedMs + backoffMs(backoff, failures));
      onError?.(error, key, failures);
    }
    onDone?.({
      key,
      failed: this.#failures.has(key),
      waitedSeconds: (startedAt - addedAt) / 1000,
      seconds: (performance.now() - startedAt) / 1000,
    });
  }
}
