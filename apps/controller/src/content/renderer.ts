import { resolveLightContent, type Content, type ContentInput } from '@configmapset/core/content';
import { ContentThread, type Outcome, type ThreadLimits } from './thread.ts';

export interface RendererLimits extends ThreadLimits {
  /** How long a thread is kept with nothing to do. */
  idleMs: number;
  /** How many inputs of one namespace may wait. */
  backlog: number;
}

interface Job {
  input: ContentInput;
  resolve: (content: Content) => void;
  reject: (error: Error) => void;
}

const DEFAULTS: RendererLimits = { cpuMs: 8_000, wallMs: 30_000, heapMiB: 192, idleMs: 30_000, backlog: 64 };
const THREADS = 2;
const SUSPECT_MS = 10 * 60_000;

/**
 * Resolves content without letting it hold up the event loop or another namespace. A namespace has at most one of the
 * two threads, namespaces take turns, and all that have lately run into a limit share one thread between them.
 */
export class ContentRenderer {
  readonly #limits: RendererLimits;
  /** By namespace, the next in turn first. */
  readonly #waiting = new Map<string, Job[]>();
  readonly #running = new Map<string, ContentThread>();
  readonly #idle = new Map<ContentThread, NodeJS.Timeout>();
  readonly #suspects = new Map<string, NodeJS.Timeout>();
  #closed = false;

  constructor(limits: Partial<RendererLimits> = {}) {
    this.#limits = { ...DEFAULTS, ...limits };
  }

  /** How many worker threads exist. */
  get threads(): number {
    return this.#running.size + this.#idle.size;
  }

  /** Whatever the content, what is wrong with it comes as field errors. A rejection is a defect of the controller. */
  async render(input: ContentInput): Promise<Content> {
    if (this.#closed) return stopping();
    const light = resolveLightContent(input);
    if (light) return light;

    const jobs = this.#waiting.get(input.namespace) ?? [];
    if (jobs.length >= this.#limits.backlog) {
      return unfinished(
        `${jobs.length} other sets of namespace ${input.namespace} are waiting to be checked: try again`,
      );
    }
    return new Promise((resolve, reject) => {
      jobs.push({ input: essentialsOf(input), resolve, reject });
      this.#waiting.set(input.namespace, jobs);
      this.#dispatch();
    });
  }

  /** What is under way gets a transient error. */
  async close(): Promise<void> {
    this.#closed = true;
    for (const job of [...this.#waiting.values()].flat()) job.resolve(stopping());
    for (const timer of [...this.#idle.values(), ...this.#suspects.values()]) clearTimeout(timer);
    const threads = [...this.#idle.keys(), ...this.#running.values()];
    for (const map of [this.#waiting, this.#idle, this.#running]) map.clear();
    await Promise.all(threads.map((thread) => thread.end()));
  }

  #dispatch(): void {
    for (const [namespace, jobs] of this.#waiting) {
      if (this.#running.size >= THREADS) return;
      const job = this.#mayRun(namespace) ? jobs.shift() : undefined;
      if (jobs.length === 0) this.#waiting.delete(namespace);
      if (job) this.#run(job).then(job.resolve, job.reject);
    }
  }

  #mayRun(namespace: string): boolean {
    if (this.#running.has(namespace)) return false;
    return !this.#suspects.has(namespace) || !this.#running.keys().some((other) => this.#suspects.has(other));
  }

  async #run({ input }: Job): Promise<Content> {
    const { namespace } = input;
    const thread = this.#acquire();
    this.#running.set(namespace, thread);
    const outcome = await thread.run(input);

    if (!('content' in outcome)) await thread.end();
    if (this.#closed) return stopping();
    if ('content' in outcome) this.#release(thread);
    else this.#suspect(namespace);
    this.#running.delete(namespace);

    const jobs = this.#waiting.get(namespace);
    if (jobs && this.#waiting.delete(namespace)) this.#waiting.set(namespace, jobs);
    this.#dispatch();
    return contentOf(outcome, this.#limits);
  }

  /** The one used last, so that a second thread falls idle and ends. */
  #acquire(): ContentThread {
    const thread = [...this.#idle.keys()].at(-1) ?? new ContentThread(this.#limits);
    clearTimeout(this.#idle.get(thread));
    this.#idle.delete(thread);
    return thread;
  }

  #release(thread: ContentThread): void {
    const end = (): void => {
      this.#idle.delete(thread);
      void thread.end();
    };
    this.#idle.set(thread, setTimeout(end, this.#limits.idleMs).unref());
  }

  #suspect(namespace: string): void {
    clearTimeout(this.#suspects.get(namespace));
    this.#suspects.set(namespace, setTimeout(() => this.#suspects.delete(namespace), SUSPECT_MS).unref());
  }
}

/** A caller may pass a whole spec and whole ConfigMaps, and all that is passed on is copied. */
function essentialsOf({ namespace, controlPlaneNamespace, spec, sources }: ContentInput): ContentInput {
  const { data, binaryData, dataFrom, structuredData, profiles } = spec;
  return {
    namespace,
    controlPlaneNamespace,
    spec: { data, binaryData, dataFrom, structuredData, profiles },
    sources: new Map([...sources].map(([key, source]) => [key, { data: source.data, binaryData: source.binaryData }])),
  };
}

function contentOf(outcome: Outcome, { cpuMs, wallMs, heapMiB }: ThreadLimits): Content {
  if ('content' in outcome) return outcome.content;
  if ('error' in outcome) {
    // Its message may quote the content.
    const frames = outcome.error.stack?.split('\n').filter((line) => /^ {4}at .*:\d+:\d+\)?$/.test(line)) ?? [];
    throw new Error(`checking content failed with ${outcome.error.name}\n${frames.join('\n')}`);
  }
  const advice = 'simplify its schemas and rules, or split its files over several sets';
  switch (outcome.failure) {
    case 'cpu':
      return unfinished(`checking the content takes more than ${cpuMs / 1000} s of processor time: ${advice}`);
    case 'memory':
      return refusal(`checking the content takes more than ${heapMiB} MiB of memory: ${advice}`);
    case 'wall':
      return unfinished(`the controller was too busy to check the content within ${wallMs / 1000} s: try again`);
    case 'ended':
      return stopping();
  }
}

function refusal(message: string): Content {
  return { faults: [{ path: 'spec', message }], missing: [], warnings: [] };
}

function unfinished(message: string): Content {
  return { ...refusal(message), transient: true };
}

function stopping(): Content {
  return unfinished('the controller stopped before it had checked the content: try again');
}
