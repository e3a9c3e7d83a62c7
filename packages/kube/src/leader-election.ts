import { isApiError } from './api-error.ts';
import { pause } from './backoff.ts';
import type { KubeClient } from './client.ts';
import type { Log } from './log.ts';
import type { Lease } from './objects.ts';
import { resources } from './resources.ts';
import type { CallOptions } from './transport.ts';

export interface LeaderElectionOptions {
  namespace: string;
  name: string;
  /** Unique to this process. */
  identity: string;
  /**
   * Called each time this process becomes the leader; the signal aborts when its leadership ends. A promise that it
   * returns is awaited before it leads again and before the Lease is released; if that rejects, leadership ends.
   */
  lead: (leadership: AbortSignal) => void | Promise<void>;
  /** How long the others wait for a leader that has gone quiet. Default 15. */
  leaseSeconds?: number | undefined;
  /** How long a leader goes on without a renewal. Default two thirds of the lease. */
  renewDeadlineMs?: number | undefined;
  /** How often the others look. Default 1 s. */
  pollMs?: number | undefined;
  log?: Log | undefined;
}

const RENEWALS_PER_DEADLINE = 5;
const RELEASE_TIMEOUT_MS = 2000;

/**
 * Elects one leader through a Lease. No clocks are compared: a candidate times how long the Lease has stood still,
 * and a leader counts from before it sent its last renewal. Needs get, create and update on the Lease.
 */
export class LeaderElection {
  readonly #client: KubeClient;
  readonly #options: LeaderElectionOptions;
  readonly #leaseSeconds: number;
  readonly #renewDeadlineMs: number;
  readonly #stopping = new AbortController();
  #seen: { lease: Lease; since: number } | undefined;
  #leadership: { ending: AbortController; until: number; timer?: NodeJS.Timeout } | undefined;
  /** The work of the latest leadership, until it has returned. */
  #leading: Promise<void> | undefined;
  #running: Promise<void> | undefined;

  /** The client must not be one that is guarded by this election. */
  constructor(client: KubeClient, options: LeaderElectionOptions) {
    this.#client = client;
    this.#options = options;
    this.#leaseSeconds = options.leaseSeconds ?? 15;
    this.#renewDeadlineMs = options.renewDeadlineMs ?? (this.#leaseSeconds * 2000) / 3;
    if (!options.identity) throw new TypeError(`The election for Lease ${options.name} needs an identity`);
    if (!Number.isInteger(this.#leaseSeconds) || this.#renewDeadlineMs >= this.#leaseSeconds * 1000) {
      throw new RangeError(`Lease ${options.name} must last whole seconds, and longer than its renew deadline`);
    }
  }

  /** Reads the clock, so it is right even in a process that has just woken and has run no timer yet. */
  isLeader(): boolean {
    return this.#leadership !== undefined && performance.now() < this.#leadership.until;
  }

  start(): this {
    this.#running ??= this.#run();
    return this;
  }

  /** Ends leadership, waits for its work, and frees the Lease for the next leader. */
  async stop(): Promise<void> {
    this.#stopping.abort();
    this.#endLeadership('the process is stopping');
    await this.#running;
  }

  async #run(): Promise<void> {
    const { signal } = this.#stopping;
    const { pollMs = 1000, log, name } = this.#options;
    while (!signal.aborted) {
      try {
        // Renewing after leadership has ended would keep the others out while nobody leads.
        if (this.#leadership || !this.#leading) await this.#campaign();
      } catch (error) {
        if (!signal.aborted && !isApiError(error, 409)) {
          log?.warn({ lease: name, error: String(error) }, 'Cannot take or renew the Lease; will try again');
        }
      }
      await pause(this.#leadership ? this.#renewDeadlineMs / RENEWALS_PER_DEADLINE : pollMs, signal);
    }
    await this.#leading;
    await this.#release();
  }

  async #campaign(): Promise<void> {
    const { namespace, name, identity } = this.#options;
    const call = { timeoutMs: this.#renewDeadlineMs / 3, signal: this.#stopping.signal };
    const lease = await this.#read(call);
    if (this.#heldByAnother()) return this.#endLeadership('another process holds the Lease');

    const sentAt = performance.now();
    const now = new Date().toISOString().replace('Z', '000Z');
    const spec = { ...lease?.spec, holderIdentity: identity, leaseDurationSeconds: this.#leaseSeconds, renewTime: now };
    if (lease?.spec?.holderIdentity !== identity) {
      spec.acquireTime = now;
      spec.leaseTransitions = (lease?.spec?.leaseTransitions ?? -1) + 1;
    }
    const written = lease
      ? await this.#client.replace(resources.leases, { ...lease, spec }, call)
      : await this.#client.create(resources.leases, { metadata: { namespace, name }, spec }, call);
    this.#seen = { lease: written, since: performance.now() };
    this.#extendLeadership(sentAt + this.#renewDeadlineMs);
  }

  /** A Lease that was deleted stays as last seen: its holder may not know yet. */
  async #read(call: CallOptions): Promise<Lease | undefined> {
    const lease = await this.#client.get(resources.leases, this.#options, call);
    if (lease && lease.metadata.resourceVersion !== this.#seen?.lease.metadata.resourceVersion) {
      this.#seen = { lease, since: performance.now() };
    }
    return lease;
  }

  #heldByAnother(): boolean {
    if (!this.#seen) return false;
    const { holderIdentity, leaseDurationSeconds = this.#leaseSeconds } = this.#seen.lease.spec ?? {};
    if (!holderIdentity || holderIdentity === this.#options.identity) return false;
    return performance.now() - this.#seen.since < leaseDurationSeconds * 1000;
  }

  #extendLeadership(until: number): void {
    // Leadership that has lapsed is over, even if nobody else led meanwhile.
    if (!this.isLeader()) this.#endLeadership('the Lease was not renewed in time');
    const remainingMs = until - performance.now();
    if (this.#stopping.signal.aborted || remainingMs <= 0 || (!this.#leadership && this.#leading)) return;

    const previous = this.#leadership;
    clearTimeout(previous?.timer);
    const ending = previous?.ending ?? new AbortController();
    const timer = setTimeout(() => this.#endLeadership('the Lease was not renewed in time'), remainingMs);
    this.#leadership = { ending, until, timer };
    if (!previous) this.#leading = this.#lead(ending.signal).finally(() => (this.#leading = undefined));
  }

  async #lead(leadership: AbortSignal): Promise<void> {
    const { lead, log, name, identity } = this.#options;
    log?.info({ lease: name, identity }, 'Started leading');
    try {
      await lead(leadership);
    } catch (err) {
      if (leadership.aborted) return;
      log?.error({ err, lease: name }, "The leader's work failed");
      this.#endLeadership('its work failed');
      // Another replica may do better, so it gets time to notice the free Lease.
      await this.#release();
      await pause(2 * (this.#options.pollMs ?? 1000), this.#stopping.signal);
    }
  }

  #endLeadership(reason: string): void {
    const leadership = this.#leadership;
    if (!leadership) return;
    this.#leadership = undefined;
    clearTimeout(leadership.timer);
    this.#options.log?.info({ lease: this.#options.name, reason }, 'Stopped leading');
    leadership.ending.abort(new Error(`No longer the leader: ${reason}`));
  }

  async #release(): Promise<void> {
    const { identity, name, log } = this.#options;
    const call = { timeoutMs: RELEASE_TIMEOUT_MS };
    // A second try is for a renewal of our own that was cancelled but landed between the read and the write.
    for (const lastTry of [false, true]) {
      try {
        const lease = await this.#read(call);
        if (lease?.spec?.holderIdentity !== identity) return;
        await this.#client.replace(resources.leases, { ...lease, spec: { ...lease.spec, holderIdentity: '' } }, call);
        return;
      } catch (error) {
        if (isApiError(error, 409) && !lastTry) continue;
        return log?.warn({ lease: name, error: String(error) }, 'Cannot release the Lease; it will expire instead');
      }
    }
  }
}
