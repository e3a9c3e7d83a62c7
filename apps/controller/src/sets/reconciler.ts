import type { ConfigMapSet } from '@configmapset/api';
import { planRollout, planWithoutRevision, type RolloutPlan } from '@configmapset/core/rollout';
import { backoffMs, isApiError } from '@configmapset/kube';
import { CacheFreshness } from './cache-freshness.ts';
import { syncFinalizer } from './finalizer.ts';
import { PodWriter } from './pod-writer.ts';
import type { Ports, SyncedRevisions } from './ports.ts';
import { StatusWriter } from './status-writer.ts';
import { WorkloadWriter } from './workload-writer.ts';

/** After each plan a set waits this many times as long as the plan took, so the events of a large set are merged. */
const RATE_LIMIT_FACTOR = 3;
const BACKOFF = { firstMs: 100, maxMs: 10_000 };

export interface ReconcileResult {
  /** Reconcile again after this long, even if no event comes. */
  requeueAfterMs?: number;
}

/**
 * One leader's work on one set: observe, plan, and carry the plan out. What it remembers only saves requests, since
 * all that a rollout rests on is in the cluster.
 */
export class Reconciler {
  readonly uid: string;
  readonly #ports: Ports;
  readonly #cache: CacheFreshness;
  readonly #pods: PodWriter;
  readonly #workloads: WorkloadWriter;
  readonly #status: StatusWriter;
  #notBefore = 0;
  #failures = 0;

  constructor(set: ConfigMapSet, ports: Ports) {
    this.uid = set.metadata.uid ?? '';
    this.#ports = ports;
    this.#cache = new CacheFreshness(ports);
    this.#pods = new PodWriter(ports);
    this.#workloads = new WorkloadWriter(ports);
    this.#status = new StatusWriter(ports);
  }

  /** Since a plan was last carried out, conflicts aside. A reconcile that only waits does not start the count again. */
  get failures(): number {
    return this.#failures;
  }

  /** Call it on every event of the set or its pods, one call at a time. If it throws, call it again after a back-off. */
  async reconcile(set: ConfigMapSet): Promise<ReconcileResult> {
    const { clock } = this.#ports;
    const waitMs = this.#notBefore - clock.monotonic();
    if (waitMs > 1) return { requeueAfterMs: waitMs };
    try {
      return await this.#sync(set);
    } catch (error) {
      // A conflict comes with news that mends it. After anything else, the pods' events must not hurry the next try.
      const askedMs = isApiError(error) ? (error.retryAfterSeconds ?? 0) * 1000 : 0;
      if (!isApiError(error, 409)) this.#notBefore = clock.monotonic() + askedMs + backoffMs(BACKOFF, ++this.#failures);
      throw error;
    }
  }

  stop(): void {
    this.#ports.poller.poll([]);
    this.#ports.revisions.stop?.();
    this.#ports.claims.claim(this.uid, []);
  }

  async #sync(cached: ConfigMapSet): Promise<ReconcileResult> {
    const { revisions, membership, kruise } = this.#ports;
    const freshness = this.#cache.take();
    if (freshness === 'Unknown') this.#cache.startList(cached);
    if (freshness === 'Unknown' || freshness === 'Listing') return {};

    const set = await syncFinalizer(cached, this.#ports);
    const synced = set && (await revisions.sync(set, membership.podsOf(set)));
    if (!set || !synced) return {};
    const { type, postHook } = set.spec.effectPolicy;
    const mayRestart = synced.adoption
      ? type !== 'Rollout'
      : type === 'ReStart' || Boolean(postHook?.signal) || set.status?.rollout?.failure !== undefined;
    const canRecreateContainers = mayRestart && (await kruise.canRecreateContainers());

    const plan = this.#plan(set, synced, freshness === 'Live', canRecreateContainers);
    if (plan.needsLiveList) {
      this.#cache.startList(set);
      return {};
    }
    await this.#carryOut(plan, set, synced);
    this.#failures = 0;
    return { requeueAfterMs: plan.requeueAt && plan.requeueAt - this.#ports.clock.now() };
  }

  /** It is synchronous, so no other set plans between the reading of the claims and the making of this set's. */
  #plan(set: ConfigMapSet, synced: SyncedRevisions, live: boolean, canRecreateContainers: boolean): RolloutPlan {
    const { caches, membership, claims, poller, presets, clock } = this.#ports;
    const { update, history, sourceVersions, contentPending, currentIsLost, hold, workloads, adoption } = synced;
    const { namespace } = set.metadata;
    if (!update) return planWithoutRevision(set, synced, clock.now());

    const startedAt = clock.monotonic();
    const plan = planRollout({
      set,
      update,
      problem: synced.problem ?? this.#pods.problem ?? this.#workloads.problem,
      history,
      sourceVersions,
      contentPending,
      currentIsLost,
      hold,
      workloads,
      adoption,
      pods: membership.podsOf(set),
      live,
      node: (name) => caches.nodes.get(undefined, name),
      setExists: (name) => caches.sets.get(namespace, name) !== undefined,
      disruptionBudgets: caches.disruptionBudgets.list(namespace),
      services: () => caches.services.list(namespace),
      namespacePods: () => caches.pods.list(namespace),
      claimedPods: claims.ofOtherSets(this.uid),
      canRecreateContainers,
      canAskNodes: true,
      refusals: this.#pods.budgetRefusals,
      refusedImages: this.#pods.refusedImages,
      presets,
      queryResults: poller.results,
      now: clock.now(),
    });
    const disrupted = [...plan.writes.filter(({ change }) => change?.disrupts), ...plan.evictions];
    claims.claim(
      this.uid,
      disrupted.map(({ pod }) => pod.uid),
    );
    const now = clock.monotonic();
    this.#notBefore = now + (now - startedAt) * RATE_LIMIT_FACTOR;
    return plan;
  }

  async #carryOut(plan: RolloutPlan, set: ConfigMapSet, synced: SyncedRevisions): Promise<void> {
    if (plan.statusFirst && synced.recordOutcomes) await synced.recordOutcomes(plan.status);
    let stored = plan.statusFirst ? await this.#status.write(set, plan) : set;
    this.#ports.poller.poll(plan.queries);
    const { lastLines } = this.#ports;
    if (plan.keepsLogOf) await lastLines.keep(set, plan.keepsLogOf);
    else if (set.status?.rollout?.failure?.pod && !plan.status.rollout?.failure) void lastLines.drop(set);
    await this.#writePods(plan, set);
    await this.#workloads.apply(plan.workloadPatches);
    if (!plan.statusFirst) stored = await this.#status.write(set, plan);
    if (plan.truncatesHistory) await synced.truncateHistory(stored);
  }

  /** If it throws, the claims stand until the next plan, since a write may have landed that the cache does not show. */
  async #writePods(plan: RolloutPlan, set: ConfigMapSet): Promise<void> {
    try {
      const cacheShowsAll = await this.#pods.apply(set, plan);
      if (!cacheShowsAll) this.#cache.invalidate();
      this.#ports.claims.claim(this.uid, []);
    } catch (error) {
      if (!isApiError(error, 429)) this.#cache.invalidate();
      throw error;
    }
  }
}
