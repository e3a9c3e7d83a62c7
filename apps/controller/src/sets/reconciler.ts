import { configMapSets, type ConfigMapSet, type ConfigMapSetStatus, type Rollout } from '@configmapset/api';
import { conditionsOf, plan, type Cause, type Plan, type Revision } from '@configmapset/core/rollout';
import { ApiError, backoffMs, isApiError } from '@configmapset/kube';
import type { ReadContent } from '../content/read.ts';
import type { Context } from '../context.ts';
import { Inquiries } from '../inquiries/inquiries.ts';
import { ContentTracker } from './content-tracker.ts';
import { Errand } from './errand.ts';
import { keepWhileInUse } from './finalizer.ts';
import { PodWriter } from './pod-writer.ts';
import { isMomentous, StatusWriter } from './status-writer.ts';
import { Supply, type Supplied } from './supply.ts';
import type { Waker } from './waker.ts';

/** What stalls a set may be something that we do not watch, such as a quota. */
const STALLED_RECHECK_MS = 15_000;
/** After each plan a set rests this many times as long as the plan took, so events are merged as sets grow. */
const REST_FACTOR = 3;
const BACKOFF = { firstMs: 100, maxMs: 10_000 };

/**
 * One leader's work on one set. What it remembers only saves requests: all that the rollout rests on is in the cluster.
 * A pass that throws is repeated after a back-off.
 */
export class Reconciler {
  readonly uid: string | undefined;
  readonly #context: Context;
  readonly #waker: Waker;
  readonly #content: ContentTracker;
  readonly #supply: Supply;
  readonly #inquiries: Inquiries;
  readonly #pods: PodWriter;
  readonly #status: StatusWriter;
  readonly #listing: Errand<true>;
  /** The cache shows every write that a controller has made to the set's pods. A new leader cannot know that. */
  #knowsAllWrites = false;
  #restsUntil = 0;
  #failures = 0;

  constructor(set: ConfigMapSet, context: Context, waker: Waker) {
    this.uid = set.metadata.uid;
    this.#context = context;
    this.#waker = waker;
    this.#content = new ContentTracker(context, waker);
    this.#supply = new Supply(context, waker);
    this.#inquiries = new Inquiries({ namespace: set.metadata.namespace, selector: set.spec.selector }, context, waker);
    this.#pods = new PodWriter(context, waker);
    this.#status = new StatusWriter(context, waker);
    this.#listing = new Errand(waker);
  }

  async reconcile(set: ConfigMapSet): Promise<void> {
    if (this.#listing.isUnderWay) return;
    const restMs = this.#restsUntil - performance.now();
    if (restMs > 1) return this.#waker.after(restMs);
    try {
      await this.#pass(set);
      this.#failures = 0;
    } catch (error) {
      // A conflict comes with news that mends it. After anything else, the pods' events must not hurry the next try.
      const askedMs = isApiError(error) ? (error.retryAfterSeconds ?? 0) * 1000 : 0;
      if (!isApiError(error, 409))
        this.#restsUntil = performance.now() + askedMs + backoffMs(BACKOFF, ++this.#failures);
      throw error;
    }
  }

  stop(): void {
    this.#inquiries.pursue([]);
  }

  async #pass(cached: ConfigMapSet): Promise<void> {
    const live = this.#listing.take() ?? false;
    this.#knowsAllWrites ||= live;
    if (!this.#knowsAllWrites) return this.#listing.start(this.#catchUp(cached));
    const set = await keepWhileInUse(cached, this.#context);
    const content = set && this.#content.contentOf(set);
    if (!set || !content) return;
    const supplied = await this.#supply.provide(set, content, this.#context.membership.membersOf(set));
    if (supplied.problem) this.#waker.after(STALLED_RECHECK_MS);
    if (!supplied.update) return this.#reportUnstarted(set, content, supplied.problem);

    const next = await this.#plan(set, supplied.update, supplied, live);
    const needsLiveList = next.wantsLiveList || (!live && endsSoak(set.status?.rollout, next.status.rollout));
    if (needsLiveList) return this.#listing.start(this.#catchUp(set));

    const status = withSources(next.status, content);
    const mustGoFirst = isMomentous(set.status, status);
    let stored = mustGoFirst ? await this.#status.write(set, status, next.notices) : set;
    this.#inquiries.pursue(next.questions);
    await this.#act(set, next);
    if (!mustGoFirst) stored = await this.#status.write(set, status, next.notices);
    if (!supplied.problem || supplied.problem.reason === 'StorageRefused') await this.#supply.prune(stored, content);

    if (next.wakeAt !== undefined) this.#waker.after(next.wakeAt - Date.now());
    if (status.conditions?.some(({ reason }) => reason === 'CannotRestart')) this.#waker.after(STALLED_RECHECK_MS);
  }

  async #plan(set: ConfigMapSet, update: Revision, { problem, history }: Supplied, live: boolean): Promise<Plan> {
    const { caches, membership, kruise } = this.#context;
    const mayRestart = set.spec.effectPolicy.type === 'ReStart' || set.status?.rollout?.failure !== undefined;
    const canRecreateContainers = mayRestart && (await kruise.canRecreateContainers());
    const startedAt = performance.now();
    const next = plan({
      set,
      update,
      problem: problem ?? this.#pods.problem,
      history,
      pods: membership.membersOf(set),
      live,
      node: (name) => caches.nodes.get(undefined, name),
      disruptionBudgets: caches.disruptionBudgets.list(set.metadata.namespace),
      canRecreateContainers,
      refusals: this.#pods.budgetRefusals,
      answers: this.#inquiries.answers,
      now: Date.now(),
    });
    const now = performance.now();
    this.#restsUntil = now + (now - startedAt) * REST_FACTOR;
    return next;
  }

  /** Brings the cache up to the present, for the set and its pods. */
  async #catchUp({ metadata, spec, status }: ConfigMapSet): Promise<true> {
    const { client, caches, livePods } = this.#context;
    // The sets that wait for a pass may want to share the list. But pods under admission wait for a first revision.
    const patienceMs = (): number => (status?.updateRevision ? this.#waker.lagMs() : 0);
    const [live] = await Promise.all([
      client.get(configMapSets, metadata, { metadataOnly: true }),
      livePods.refresh(metadata.namespace, spec.selector, patienceMs),
    ]);
    if (live?.metadata.resourceVersion === metadata.resourceVersion) return true;
    const changed = live && (await client.get(configMapSets, metadata));
    if (!changed) throw new ApiError(`get ConfigMapSet ${metadata.name}`, { code: 404, message: 'it is gone' });
    caches.sets.record(changed);
    return true;
  }

  async #act(set: ConfigMapSet, next: Plan): Promise<void> {
    try {
      this.#knowsAllWrites = await this.#pods.apply(set, next);
    } catch (error) {
      if (!isApiError(error, 429)) this.#knowsAllWrites = false;
      throw error;
    }
  }

  async #reportUnstarted(set: ConfigMapSet, content: ReadContent, problem: Cause | undefined): Promise<void> {
    if (!problem) return;
    const conditions = conditionsOf(set, { state: 'Stalled', ...problem }, undefined, Date.now());
    const status = {
      observedGeneration: set.metadata.generation,
      conditions: conditions.filter(({ type }) => type !== 'Injected'),
    };
    await this.#status.write(set, withSources(status, content), [{ type: 'Warning', ...problem }]);
  }
}

/** To a watch that has gone quiet, every soak looks good. */
function endsSoak(was: Rollout | undefined, is: Rollout | undefined): boolean {
  if (!was || was.attempt !== is?.attempt || is.failure) return false;
  return (
    (was.canary.soak !== undefined && !was.canary.passed && is.canary.passed) || (was.soak !== undefined && !is.soak)
  );
}

function withSources(status: ConfigMapSetStatus, { versions }: ReadContent): ConfigMapSetStatus {
  return { ...status, observedSources: Object.keys(versions).length > 0 ? versions : undefined };
}
