import { DisruptionClaims } from '@configmapset/controller/reconciler';
import { ApiError, isApiError } from '@configmapset/kube';
import type { Cluster } from '../model/cluster.ts';
import type { Referee } from '../referee/referee.ts';
import { Caches } from './caches.ts';
import { Worker, type Leadership } from './worker.ts';

/** A live list is followed by its plan within the step: a new leader's list, then one that the plan asks for. */
const MAX_ROUNDS = 3;

export interface RecordedEvent {
  at: number;
  object: string;
  reason: string;
  message: string;
}

interface Leader {
  caches: Caches;
  workers: Map<string, Worker>;
}

/** The control plane: a succession of leaders, each of which starts with nothing but the cluster for a memory. */
export class Controller {
  /** Until then the watches deliver nothing. */
  staleUntil = 0;
  /** Until then there is no leader. */
  downUntil = 0;
  /** The leader dies after this many more writes, whatever else its plan holds. */
  writesToLive = Infinity;
  /** After this many more writes one times out, and may or may not have landed. */
  writesToTimeOut = Infinity;
  readonly events: RecordedEvent[] = [];

  readonly #cluster: Cluster;
  readonly #referee: Referee;
  readonly #recreateRequests = new Set<string>();
  #leader?: Leader;
  /** The reconciler may swallow what a write throws, so a violation is kept until the step ends. */
  #violation?: Error;

  constructor(cluster: Cluster, referee: Referee) {
    this.#cluster = cluster;
    this.#referee = referee;
  }

  kill(seconds = this.#cluster.random.between(0, 4)): void {
    this.#cluster.trace?.(`the leader dies, and there is none for ${seconds} s`);
    this.downUntil = this.#cluster.now + seconds * 1000;
    this.writesToLive = Infinity;
    this.#leader = undefined;
  }

  /** The earliest time at which a step can change anything. */
  nextChangeAt(): number {
    if (!this.#leader) return this.downUntil;
    let next = this.#leader.caches.isBehind ? this.staleUntil : Infinity;
    for (const { dueAt, poller } of this.#leader.workers.values())
      next = Math.min(next, poller.hasNewQueries ? 0 : dueAt);
    return next;
  }

  /** Returns nothing to wait for where no set is due. */
  step(): Promise<void> | undefined {
    const { now } = this.#cluster;
    if (now < this.downUntil) return undefined;
    const { caches, workers } = (this.#leader ??= this.#elect());
    if (now >= this.staleUntil) caches.catchUp();
    const due = [];
    for (const worker of workers.values()) {
      if (worker.poller.step()) worker.dueAt = 0;
      if (worker.dueAt <= now) due.push(worker);
    }
    return due.length > 0 ? this.#reconcile(due) : undefined;
  }

  async #reconcile(workers: Worker[]): Promise<void> {
    // The reconciler's back-off has jitter, which would keep a seed from replaying.
    const { random } = Math;
    Math.random = () => 0;
    try {
      for (let round = 0; round < MAX_ROUNDS && workers.length > 0 && this.#leader; round++) {
        await Promise.all(workers.map((worker) => worker.reconcile()));
        workers = workers.filter(({ isListing }) => isListing);
        if (workers.length > 0) await microtasksDone();
      }
    } finally {
      Math.random = random;
    }
    if (this.#violation) throw this.#violation;
  }

  #elect(): Leader {
    const cluster = this.#cluster;
    const workers = new Map<string, Worker>();
    const caches = new Caches(cluster, (set) => {
      for (const [name, worker] of workers) if (set === undefined || set === name) worker.dueAt = 0;
    });
    const leader = { caches, workers };
    const leadership: Leadership = {
      cluster,
      caches,
      claims: new DisruptionClaims(),
      guard: (write) => this.#write(leader, write),
      events: {
        record: (_, { metadata }, { reason, message }) =>
          void this.events.push({ at: cluster.now, object: metadata.name, reason, message }),
      },
      recreateRequests: this.#recreateRequests,
    };
    for (const set of cluster.sets) workers.set(set.name, new Worker(set, this.#referee.of(set), leadership));
    caches.catchUp();
    return leader;
  }

  #write<T>(leader: Leader, write: () => T): T {
    if (leader === this.#leader && this.writesToLive-- <= 0) this.kill();
    if (leader !== this.#leader) throw new ApiError('write', { code: 0, reason: 'Guarded' });
    try {
      if (this.writesToTimeOut-- > 0) return write();
      this.writesToTimeOut = Infinity;
      this.#cluster.trace?.('a write times out');
      if (this.#cluster.random.chance(0.7)) write();
      throw new ApiError('write', { code: 0, reason: 'TimedOut' }, true);
    } catch (error) {
      if (!isApiError(error)) this.#violation ??= error as Error;
      throw error;
    }
  }
}

/** Called from a microtask, the next tick comes only when no other microtask is left. */
function microtasksDone(): Promise<void> {
  return new Promise((resolve) => process.nextTick(resolve));
}
