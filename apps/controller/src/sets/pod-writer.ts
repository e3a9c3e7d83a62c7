import type { ConfigMapSet } from '@configmapset/api';
import { patchOf, type Cause, type Member, type Plan, type PodWrite } from '@configmapset/core/rollout';
import { isApiError, resources } from '@configmapset/kube';
import pLimit from 'p-limit';
import type { Context } from '../context.ts';
import { isPolicyRefusal } from './refusal.ts';
import type { Waker } from './waker.ts';

/** Half of the client's connections, so that one large set leaves room for the others. */
export const WRITE_CONCURRENCY = 16;
const RETRY_MS = 2000;

/** The API server has said no for one pod, and will be asked again at `retryAt`. */
interface Refusal {
  by: 'budget' | 'policy';
  message: string;
  retryAt: number;
}

/** Carries out a plan's writes and evictions. Each reply goes into the cache, so that the next plan starts from it. */
export class PodWriter {
  readonly #context: Context;
  readonly #waker: Waker;
  /** By UID. */
  readonly #refusals = new Map<string, Refusal>();
  /** A pod that is gone at once leaves no reply to put into the cache. */
  #cacheIsWhole = true;

  constructor(context: Context, waker: Waker) {
    this.#context = context;
    this.#waker = waker;
  }

  /** Why disruption budgets keep pods in service, by UID. */
  get budgetRefusals(): Map<string, string> {
    return new Map([...this.#refusals].flatMap(([uid, { by, message }]) => (by === 'budget' ? [[uid, message]] : [])));
  }

  /** A refusal that time will not mend, such as an image policy's. */
  get problem(): Cause | undefined {
    const refusal = this.#refusals.values().find(({ by }) => by === 'policy');
    return refusal && { reason: 'PodWriteRefused', message: refusal.message };
  }

  /**
   * Returns only when no request is under way, and says whether the cache shows all that has been done. If it throws,
   * a write may have landed that the cache does not show.
   */
  async apply(set: ConfigMapSet, { writes, evictions }: Plan): Promise<boolean> {
    this.#cacheIsWhole = true;
    // One request for a pod in a pass: its reply brings the next.
    const tasks = new Map([
      ...evictions.map((member) => [member, () => this.#evict(member)] as const),
      ...writes.map((write) => [write.member, () => this.#write(set, write)] as const),
    ]);
    const wanted = new Set(tasks.keys().map(({ uid }) => uid));
    for (const uid of this.#refusals.keys()) if (!wanted.has(uid)) this.#forgive(uid);

    const errors: unknown[] = [];
    await pLimit(WRITE_CONCURRENCY).map(tasks, async ([member, task]) => {
      const waitMs = (this.#refusals.get(member.uid)?.retryAt ?? 0) - performance.now();
      if (waitMs > 0) return this.#waker.after(waitMs);
      // After one failure the rest would only add to the API server's trouble.
      if (errors.length === 0) await this.#attempt(member, task).catch((error: unknown) => errors.push(error));
    });
    if (errors.length > 0) throw errors[0];
    return this.#cacheIsWhole;
  }

  /** A task returns the message of a disruption budget that stopped it. */
  async #attempt(member: Member, task: () => Promise<string | undefined>): Promise<void> {
    try {
      const blocked = await task();
      if (blocked) this.#refuse(member, 'budget', blocked);
      else this.#forgive(member.uid);
    } catch (error) {
      if (isApiError(error, 409)) return this.#reread(member);
      if (!isPolicyRefusal(error)) throw error;
      this.#refuse(member, 'policy', error.message);
    }
  }

  async #write(set: ConfigMapSet, write: PodWrite): Promise<string | undefined> {
    const { client, caches, key, events } = this.#context;
    const { member, change } = write;
    const { metadata } = member.pod;
    if (change?.disrupts) {
      const blocked = await this.#askBudgets(member, true);
      if (blocked) return blocked;
    }
    const patch = patchOf(write, set.metadata.name, key.value);
    caches.pods.record(await client.patch(resources.pods, metadata, patch, { type: 'strategic' }));
    if (change?.notice) events.record(resources.pods, member.pod, change.notice);
    this.#measure(write);
    return undefined;
  }

  async #evict(member: Member): Promise<string | undefined> {
    const { pod, uid, ready, move } = member;
    const blocked = await this.#askBudgets(member, false);
    if (blocked && (ready || move?.wasHealthy)) return blocked;
    // A budget that is already broken protects even pods that are down, and would keep the fix from them for ever.
    if (blocked) {
      const preconditions = { uid, resourceVersion: pod.metadata.resourceVersion };
      await this.#context.client.delete(resources.pods, pod.metadata, { preconditions });
    }
    await this.#reread(member);
    return undefined;
  }

  async #askBudgets({ pod, uid }: Member, dryRun: boolean): Promise<string | undefined> {
    try {
      // A pod that was down when it was chosen may have recovered since.
      const resourceVersion = dryRun ? undefined : pod.metadata.resourceVersion;
      const eviction = await this.#context.client.evict(pod.metadata, { uid, resourceVersion, dryRun });
      return eviction.outcome === 'blocked' ? eviction.message : undefined;
    } catch (error) {
      // This is how the API server says that several budgets cover the pod.
      if (isApiError(error, 500) && error.detail.includes('PodDisruptionBudget')) return error.detail;
      throw error;
    }
  }

  async #reread({ pod }: Member): Promise<void> {
    const { client, caches } = this.#context;
    const live = await client.get(resources.pods, pod.metadata);
    if (live) caches.pods.record(live);
    else if (caches.pods.get(pod.metadata.namespace, pod.metadata.name)) this.#cacheIsWhole = false;
  }

  #refuse({ uid }: Member, by: Refusal['by'], message: string): void {
    this.#refusals.set(uid, { by, message, retryAt: performance.now() + RETRY_MS });
    this.#waker.now();
  }

  #forgive(uid: string): void {
    if (this.#refusals.delete(uid)) this.#waker.now();
  }

  #measure({ member, change }: PodWrite): void {
    if (!change?.record.move || member.confirmed || member.record?.error !== undefined) return;
    const { confirmed, error, move } = change.record;
    if (!confirmed && error === undefined) return;
    const outcome = confirmed ? (confirmed.verified ? 'verified' : 'delivered') : 'failed';
    const seconds = (Date.now() - move.startedAt) / 1000;
    this.#context.metrics.podUpdateSeconds.observe({ effect: change.target.effect.type, outcome }, seconds);
  }
}
