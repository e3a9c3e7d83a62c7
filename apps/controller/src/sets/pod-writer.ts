import { canaryGate, type ConfigMapSet } from '@configmapset/api';
import {
  podPatchOf,
  type Cause,
  type GateOpening,
  type ManagedPod,
  type PodEviction,
  type PlannedWrite,
  type RolloutPlan,
} from '@configmapset/core/rollout';
import { isApiError, type ObjectRef, resources } from '@configmapset/kube';
import { actualEffect } from '@configmapset/protocol';
import pLimit from 'p-limit';
import { isPolicyRefusal } from '../refusal.ts';
import { openGates } from './pod-gates.ts';
import type { Ports } from './ports.ts';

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
  readonly #ports: Ports;
  /** By UID. */
  readonly #refusals = new Map<string, Refusal>();
  /** By UID. Kept for as long as the pod lives, or the planner would go back to the method that was refused. */
  readonly #refusedImages = new Map<string, ObjectRef>();
  /** A pod that is gone at once leaves no reply to put into the cache. */
  #cacheIsWhole = true;

  constructor(ports: Ports) {
    this.#ports = ports;
  }

  /** Why disruption budgets keep pods in service, by UID. */
  get budgetRefusals(): Map<string, string> {
    return new Map([...this.#refusals].flatMap(([uid, { by, message }]) => (by === 'budget' ? [[uid, message]] : [])));
  }

  get refusedImages(): Set<string> {
    return new Set(this.#refusedImages.keys());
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
  async apply(
    set: ConfigMapSet,
    plan: Pick<RolloutPlan, 'writes' | 'evictions'> & Partial<RolloutPlan>,
  ): Promise<boolean> {
    const { writes, evictions, gateOpenings = [] } = plan;
    this.#cacheIsWhole = true;
    // One request for a pod in a reconcile: its reply brings the next.
    const requests = [
      ...gateOpenings.map((opening) => [opening.pod, () => this.#open(set, opening)] as const),
      ...evictions.map((eviction) => [eviction.pod, () => this.#evict(eviction)] as const),
      ...writes.map((write) => [write.pod, () => this.#write(set, write)] as const),
    ];
    const tasks = new Map(requests.map((request) => [request[0].uid, request]));
    for (const uid of this.#refusals.keys()) if (!tasks.has(uid)) this.#clearRefusal(uid);

    for (const [uid, { namespace, name }] of this.#refusedImages) {
      if (this.#ports.caches.pods.get(namespace, name)?.metadata.uid !== uid) this.#refusedImages.delete(uid);
    }

    const errors: unknown[] = [];
    await pLimit(WRITE_CONCURRENCY).map(tasks.values(), async ([pod, task]) => {
      const waitMs = (this.#refusals.get(pod.uid)?.retryAt ?? 0) - this.#ports.clock.monotonic();
      if (waitMs > 0) return this.#ports.requeue.after(waitMs);
      // After one failure the rest would only add to the API server's trouble.
      if (errors.length === 0) await this.#attempt(pod, task).catch((error: unknown) => errors.push(error));
    });
    if (errors.length > 0) throw errors[0];
    return this.#cacheIsWhole;
  }

  /** A task returns the message of a disruption budget that stopped it. */
  async #attempt(pod: ManagedPod, task: () => Promise<string | undefined>): Promise<void> {
    try {
      const blocked = await task();
      if (blocked) this.#recordRefusal(pod, 'budget', blocked);
      else this.#clearRefusal(pod.uid);
    } catch (error) {
      if (isApiError(error, 409)) return this.#reread(pod);
      if (!isPolicyRefusal(error)) throw error;
      this.#recordRefusal(pod, 'policy', error.message);
    }
  }

  async #write(set: ConfigMapSet, write: PlannedWrite): Promise<string | undefined> {
    const { client, caches, key, events } = this.#ports;
    const { pod, change } = write;
    const { metadata } = pod.object;
    if (change?.disrupts) {
      const blocked = await this.#askBudgets(pod, true);
      if (blocked) return blocked;
    }
    const patch = podPatchOf(write, set.metadata.name, key.value);
    try {
      caches.pods.record(await client.patch(resources.pods, metadata, patch, { type: 'strategic' }));
    } catch (error) {
      const respells = Object.keys(change?.images ?? {}).length > 0;
      if (respells && !isApiError(error, 409) && isPolicyRefusal(error)) this.#refusedImages.set(pod.uid, metadata);
      throw error;
    }
    if (change?.event) events.record(resources.pods, pod.object, change.event);
    this.#measure(write);
    return undefined;
  }

  async #open({ metadata }: ConfigMapSet, { pod, gates }: GateOpening): Promise<undefined> {
    await openGates(pod.object, canaryGate(metadata.name), gates, this.#ports);
  }

  async #evict({ pod, overridesBudget }: PodEviction): Promise<string | undefined> {
    const blocked = await this.#askBudgets(pod, false);
    if (blocked && !overridesBudget) return blocked;
    if (blocked) {
      const { metadata } = pod.object;
      const preconditions = { uid: pod.uid, resourceVersion: metadata.resourceVersion };
      await this.#ports.client.delete(resources.pods, metadata, { preconditions });
    }
    await this.#reread(pod);
    return undefined;
  }

  async #askBudgets({ object, uid }: ManagedPod, dryRun: boolean): Promise<string | undefined> {
    try {
      // A pod that was down when it was chosen may have recovered since.
      const resourceVersion = dryRun ? undefined : object.metadata.resourceVersion;
      const eviction = await this.#ports.client.evict(object.metadata, { uid, resourceVersion, dryRun });
      return eviction.outcome === 'blocked' ? eviction.message : undefined;
    } catch (error) {
      // This is how the API server says that several budgets cover the pod.
      if (isApiError(error, 500) && error.detail.includes('PodDisruptionBudget')) return error.detail;
      throw error;
    }
  }

  async #reread({ object }: ManagedPod): Promise<void> {
    const { client, caches } = this.#ports;
    const live = await client.get(resources.pods, object.metadata);
    if (live) caches.pods.record(live);
    else if (caches.pods.get(object.metadata.namespace, object.metadata.name)) this.#cacheIsWhole = false;
  }

  #recordRefusal({ uid }: ManagedPod, by: Refusal['by'], message: string): void {
    this.#refusals.set(uid, { by, message, retryAt: this.#ports.clock.monotonic() + RETRY_MS });
    this.#ports.requeue.now();
  }

  #clearRefusal(uid: string): void {
    if (this.#refusals.delete(uid)) this.#ports.requeue.now();
  }

  #measure({ pod, change }: PlannedWrite): void {
    if (!change?.record.move || pod.confirmed || pod.record?.error !== undefined) return;
    const { confirmed, error, move } = change.record;
    if (!confirmed && error === undefined) return;
    const outcome = confirmed ? (confirmed.verified ? 'verified' : 'delivered') : 'failed';
    const seconds = (this.#ports.clock.now() - move.startedAt) / 1000;
    this.#ports.metrics.podUpdateSeconds.observe({ effect: actualEffect(change.target).type, outcome }, seconds);
  }
}
