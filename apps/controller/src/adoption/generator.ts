import { configMapSets, type ConfigMapSet, type WorkloadRef } from '@configmapset/api';
import { notAdopted, planGeneratedSet, type GenerationPlan } from '@configmapset/core/adoption';
import { presetsWith } from '@configmapset/core/presets';
import { workloadKey, type OptedInWorkload } from '@configmapset/core/workloads';
import { isApiError, type Draft, type EventNote, WORKLOAD_RESOURCES } from '@configmapset/kube';
import type { Context } from '../context.ts';
import { isPolicyRefusal } from '../refusal.ts';
import { StandingEvents } from '../standing-events.ts';

const FIELD_MANAGER = 'configmapset-adoption';

/** Keeps a set for each workload that has the annotation, and tells the workload what is wrong. */
export class Generator {
  readonly #context: Context;
  /** By workload, while it has a warning. */
  readonly #warned = new Map<string, StandingEvents>();

  constructor(context: Context) {
    this.#context = context;
  }

  /** Returns the milliseconds after which to be called again, if any. */
  async reconcile(namespace: string, ref: WorkloadRef): Promise<number | undefined> {
    const { workloads, setIndex, caches, settings } = this.#context;
    const planFor = (workload: OptedInWorkload | undefined): GenerationPlan =>
      planGeneratedSet(
        workload,
        setIndex.naming(namespace, ref),
        (name) => caches.sets.get(namespace, name) !== undefined,
        presetsWith(settings.presets),
      );
    let workload = workloads.get(namespace, ref);
    let plan = planFor(workload);
    // Deleting a set deletes its history, so that rests on a live read.
    if (plan.remove.length > 0) plan = planFor((workload = await workloads.read(namespace, ref)));

    const key = `${namespace}/${workloadKey(ref)}`;
    try {
      await this.#carryOut(plan);
    } catch (error) {
      if (isPolicyRefusal(error) && !error.hasCause('NamespaceTerminating'))
        this.#warn(key, workload, [notAdopted(`Its ConfigMapSet cannot be written: ${error.message}`)]);
      throw error;
    }
    return this.#warn(key, workload, plan.warnings);
  }

  async #carryOut({ create, update, remove }: GenerationPlan): Promise<void> {
    const { client, caches } = this.#context;
    const options = { fieldManager: FIELD_MANAGER };
    for (const { metadata } of remove)
      await client.delete(configMapSets, metadata, {
        preconditions: { uid: metadata.uid },
        propagationPolicy: 'Background',
      });
    if (update) caches.sets.record(await client.patch(configMapSets, update.set.metadata, update.patch, options));
    if (!create) return;
    try {
      // The API server fills in the defaults.
      caches.sets.record(await client.create(configMapSets, create as Draft<ConfigMapSet>, options));
    } catch (error) {
      const existing = isApiError(error, 409) && (await client.get(configMapSets, create.metadata));
      if (existing) caches.sets.record(existing);
      throw error;
    }
  }

  #warn(key: string, workload: OptedInWorkload | undefined, warnings: readonly EventNote[]): number | undefined {
    const standing = this.#warned.get(key) ?? new StandingEvents();
    this.#warned.delete(key);
    if (!workload || warnings.length === 0) return undefined;
    const now = Date.now();
    for (const warning of standing.due(warnings, now))
      this.#context.events.record(WORKLOAD_RESOURCES[workload.kind], workload, warning);
    this.#warned.set(key, standing);
    return standing.repeatAt && standing.repeatAt - now;
  }
}
