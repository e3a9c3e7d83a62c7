import { Worker } from 'node:worker_threads';
import type { Content, ContentInput } from '@configmapset/core/content';

export interface ThreadLimits {
  /** Processor time of the thread itself, so that waiting for a busy machine does not count. */
  cpuMs: number;
  /** A backstop for a thread that gets no processor at all. */
  wallMs: number;
  heapMiB: number;
}

export type Outcome = { content: Content } | { failure: 'cpu' | 'wall' | 'memory' | 'ended' } | { error: Error };

const POLL_MS = 50;
// In the bundle this module is part of dist/main.js, and the worker lies beside it.
const ENTRY = new URL(import.meta.url.endsWith('.ts') ? '../content.worker.ts' : 'content.worker.js', import.meta.url);

/** One worker thread, which takes one input at a time. After any outcome but content it is of no more use. */
export class ContentThread {
  readonly #worker: Worker;
  readonly #limits: ThreadLimits;
  #settle: ((outcome: Outcome) => void) | undefined;

  constructor(limits: ThreadLimits) {
    this.#limits = limits;
    this.#worker = new Worker(ENTRY, {
      resourceLimits: { maxOldGenerationSizeMb: limits.heapMiB, maxYoungGenerationSizeMb: 16 },
    });
    this.#worker.on('message', (content: Content) => this.#settle?.({ content: withBuffer(content) }));
    this.#worker.on('error', (error: NodeJS.ErrnoException) => {
      this.#settle?.(error.code === 'ERR_WORKER_OUT_OF_MEMORY' ? { failure: 'memory' } : { error });
    });
    this.#worker.on('exit', () => this.#settle?.({ failure: 'ended' }));
    this.#worker.unref();
  }

  run(input: ContentInput): Promise<Outcome> {
    const { promise, resolve } = Promise.withResolvers<Outcome>();
    try {
      this.#worker.postMessage(input);
    } catch (error) {
      return Promise.resolve({ error: error as Error });
    }
    this.#settle = resolve;

    let startMs: number | undefined;
    const measure = async (): Promise<void> => {
      const [cpu, heap] = await Promise.all([this.#worker.cpuUsage(), this.#worker.getHeapStatistics()]);
      const usedMs = (cpu.user + cpu.system) / 1000;
      startMs ??= usedMs;
      if (usedMs - startMs > this.#limits.cpuMs) resolve({ failure: 'cpu' });
      // A --max-old-space-size given to the process overrides resourceLimits.
      if (heap.used_heap_size > (this.#limits.heapMiB + 32) * 2 ** 20) resolve({ failure: 'memory' });
    };
    // A thread that has yet to start, or has ended, cannot be measured; the deadline and the events cover those.
    const poll = setInterval(() => void measure().catch(() => undefined), POLL_MS);
    const deadline = setTimeout(() => resolve({ failure: 'wall' }), this.#limits.wallMs);
    return promise.finally(() => {
      clearInterval(poll);
      clearTimeout(deadline);
    });
  }

  async end(): Promise<void> {
    await this.#worker.terminate();
  }
}

/** A Buffer crosses between threads as a plain Uint8Array. */
function withBuffer(content: Content): Content {
  if (!content.bundle) return content;
  const { revision, bytes } = content.bundle;
  return { ...content, bundle: { revision, bytes: Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength) } };
}
