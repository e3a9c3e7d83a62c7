import type { WorkloadRef } from '@configmapset/api';
import {
  afterWrite,
  MAX_SOURCES,
  type Memory,
  newMemory,
  type Observation,
  type Pacer,
  type Plan,
  planTriggers,
  releasePatch,
  type Rollout,
  selectSources,
  type Source,
  type SourceId,
  trackRollout,
  type Workload,
  type WorkloadObject,
  type Write,
} from '@configmapset/core/triggers';
import { type Informer, isApiError, isRefusal } from '@configmapset/kube';
import type { TriggerContext } from './context.ts';
import { dateRollout } from './date-rollout.ts';
import type { WorkloadKind } from './kinds.ts';
import { Reporter } from './reporter.ts';
import type { SourceDigests } from './source-digests.ts';

const FIELD_MANAGER = 'configmapset-triggers';
/** After a conflict the watch brings the newer workload. This is for when it does not. */
const CONFLICT_RETRY_MS = 2000;
/** A deleted workload soon leaves the cache. More 404s in a row than this have another cause. */
const MAX_NOT_FOUND = 4;

export interface ReconcilerDeps {
  context: TriggerContext;
  kind: WorkloadKind;
  informer: Informer<WorkloadObject, Workload>;
  digests: SourceDigests;
  pacer: Pacer;
}

/** Keeps one workload in step with its sources. One of the same name and another UID gets another reconciler. */
export class Reconciler {
  readonly uid: string;
  readonly #deps: ReconcilerDeps;
  readonly #reporter: Reporter;
  #memory: Memory = newMemory();
  /** The last that the watch showed at first hand. */
  #rollout: Rollout | undefined;
  /** A write whose reply was lost. */
  #unconfirmed: Write | undefined;
  #notFound = 0;

  constructor(uid: string, deps: ReconcilerDeps) {
    this.uid = uid;
    this.#deps = deps;
    this.#reporter = new Reporter(deps.context, deps.kind.resource);
  }

  onWorkloadUpdate(before: Workload, after: Workload): void {
    this.#rollout = trackRollout(this.#rollout, before, after);
  }

  /** Returns the milliseconds after which to be called again, if any. To throw is to be called after a back-off. */
  async reconcile(workload: Workload, signal: AbortSignal): Promise<number | undefined> {
    try {
      const waitMs = await (workload.rules ? this.#follow(workload, signal) : this.#release(workload, signal));
      this.#notFound = 0;
      return waitMs;
    } catch (error) {
      this.#deps.pacer.leave(this.uid);
      if (isApiError(error, 409) || (isApiError(error, 404) && ++this.#notFound <= MAX_NOT_FOUND))
        return CONFLICT_RETRY_MS;
      throw error;
    }
  }

  close(): void {
    this.#deps.pacer.leave(this.uid);
    this.#reporter.close();
  }

  async #follow(workload: Workload, signal: AbortSignal): Promise<number | undefined> {
    const { pacer } = this.#deps;
    if (this.#unconfirmed && this.#unconfirmed.text === workload.stored) this.#confirm(workload, this.#unconfirmed);

    const plan = await this.#plan(workload, signal);
    const now = Date.now();
    this.#memory = plan.memory;
    const requeueAt = Math.min(plan.requeueAt ?? Infinity, this.#reporter.planned(workload, plan, now) ?? Infinity);

    if (plan.write?.causes.length) {
      const rateLimitMs = pacer.ask(this.uid, performance.now());
      if (rateLimitMs > 0) return rateLimitMs;
    } else {
      pacer.leave(this.uid);
    }
    if (plan.write) await this.#write(workload, plan.write, signal);
    return requeueAt === Infinity ? undefined : requeueAt - now;
  }

  /** A cache may show that there is nothing to do, but whatever is recorded or restarted rests on live reads. */
  async #plan(workload: Workload, signal: AbortSignal): Promise<Plan> {
    const rollout = this.#rollout;
    const draft = planTriggers(await this.#observe(workload, rollout, false, signal), this.#memory, Date.now());
    if (!draft.commits) return draft;

    const observation = await this.#observe(workload, rollout, true, signal);
    const plan = planTriggers(observation, this.#memory, Date.now());
    if (!plan.needsRollout || rollout) return plan;
    const dated = await dateRollout(this.#deps.context, this.#deps.kind, workload, signal);
    return planTriggers({ ...observation, rollout: dated }, this.#memory, Date.now());
  }

  async #observe(
    workload: Workload,
    rollout: Rollout | undefined,
    live: boolean,
    signal: AbortSignal,
  ): Promise<Observation> {
    const { context, digests } = this.#deps;
    const { namespace = '', name } = workload.metadata;
    const ref = { kind: this.#deps.kind.resource.kind as WorkloadRef['kind'], name };
    const selected = selectSources(workload, (kind) => digests.names(namespace, kind)).filter(
      ({ id }) => !context.isAdopted(namespace, ref, id),
    );
    const found = new Map<SourceId, Source>();
    // One at a time, so that a workload with many sources takes no more connections or memory than any other.
    for (const { id } of selected.length > MAX_SOURCES ? [] : selected) {
      const source = await digests.read(namespace, id, live, signal);
      if (source) found.set(id, source);
    }
    const exists = (id: SourceId): boolean => digests.exists(namespace, id);
    return { workload, selected, sources: found, exists, rollout, secrets: context.settings.secrets, key: context.key };
  }

  async #write(workload: Workload, write: Write, signal: AbortSignal): Promise<void> {
    try {
      await this.#patch(workload, write.patch, signal);
    } catch (error) {
      if (!isRefusal(error)) this.#unconfirmed = write;
      else if (write.causes.length > 0) this.#deps.pacer.giveBack();
      throw error;
    }
    this.#confirm(workload, write);
  }

  #confirm(workload: Workload, write: Write): void {
    this.#unconfirmed = undefined;
    this.#memory = afterWrite(this.#memory, write, Date.now());
    if (write.causes.length > 0) this.#reporter.restarted(workload, write);
  }

  async #release(workload: Workload, signal: AbortSignal): Promise<undefined> {
    this.close();
    this.#memory = newMemory();
    await this.#patch(workload, releasePatch(workload), signal);
  }

  async #patch({ metadata }: Workload, patch: object, signal: AbortSignal): Promise<void> {
    const { context, kind, informer } = this.#deps;
    informer.record(
      await context.client.patch(kind.resource, metadata, patch, { fieldManager: FIELD_MANAGER, signal }),
    );
  }
}
