import { PREFLIGHT_LABEL, type ConfigMapSet } from '@configmapset/api';
import { isInjectedOrAdopted } from '@configmapset/core/rollout';
import { workloadOfPod } from '@configmapset/core/workloads';
import { matchesSelector, WorkQueue, type Pod, type PodDisruptionBudget, type Selector } from '@configmapset/kube';
import type { Context } from '../context.ts';

/** Sets often come in bulk, and then share a list. */
const PATIENCE_MS = 1000;

type Sources = Pick<Context, 'caches' | 'setIndex' | 'workloads' | 'livePods' | 'log'>;

/**
 * Which pods the cache keeps: those that have opted in, those that a set selects, and beside a set, those under a
 * disruption budget. A set or a budget may come long after its pods, so each new one has them listed.
 */
export class PodScope {
  readonly #sources: Sources;
  /** By namespace. */
  readonly #setCounts = new Map<string, number>();
  /** What is yet to be listed, by namespace. */
  readonly #unlisted = new Map<string, Set<Selector>>();
  readonly #queue: WorkQueue;
  #hasStarted = false;

  /** The caches must not have been started. */
  constructor(sources: Sources) {
    const { caches, log } = sources;
    this.#sources = sources;
    this.#queue = new WorkQueue({
      work: (namespace) => this.#list(namespace),
      concurrency: 4,
      onError: (error, namespace) => log.warn({ namespace, error: String(error) }, 'Cannot list pods; trying again'),
    });
    caches.sets.onChange((before, after) => {
      if (before?.metadata.uid === after?.metadata.uid) return;
      if (before) this.#count(before, -1);
      if (after) this.#addSet(after);
    });
    caches.disruptionBudgets.onChange((before, after) => {
      const isSame =
        before?.metadata.uid === after?.metadata.uid && before?.metadata.generation === after?.metadata.generation;
      if (after && !isSame) this.#addBudget(after);
    });
  }

  /** Starts the cache of pods once it is known which to keep. */
  async start(): Promise<void> {
    const { sets, disruptionBudgets, pods } = this.#sources.caches;
    await Promise.all([sets.synced, disruptionBudgets.synced]);
    this.#hasStarted = true;
    pods.start();
  }

  stop(): Promise<void> {
    return this.#queue.stop();
  }

  keeps(pod: Pod): boolean {
    const { caches, setIndex } = this.#sources;
    const { namespace = '', labels } = pod.metadata;
    if (labels?.[PREFLIGHT_LABEL] || isInjectedOrAdopted(pod)) return true;
    if (!this.#setCounts.has(namespace)) return false;
    return (
      setIndex.selecting(namespace, labels).length > 0 ||
      setIndex.naming(namespace, workloadOfPod(pod.metadata)).length > 0 ||
      caches.disruptionBudgets
        .list(namespace)
        .some(({ spec }) => spec?.selector && matchesSelector(spec.selector, labels))
    );
  }

  #count({ metadata: { namespace } }: ConfigMapSet, change: number): number {
    const count = (this.#setCounts.get(namespace) ?? 0) + change;
    if (count > 0) this.#setCounts.set(namespace, count);
    else this.#setCounts.delete(namespace);
    return count;
  }

  #addSet(set: ConfigMapSet): void {
    const { caches, workloads } = this.#sources;
    const { namespace } = set.metadata;
    const isFirst = this.#count(set, 1) === 1;
    this.#widen(namespace, workloads.selectorOf(set) ?? {});
    if (isFirst) for (const budget of caches.disruptionBudgets.list(namespace)) this.#addBudget(budget);
  }

  #addBudget({ metadata: { namespace = '' }, spec }: PodDisruptionBudget): void {
    if (spec?.selector && this.#setCounts.has(namespace)) this.#widen(namespace, spec.selector);
  }

  #widen(namespace: string, selector: Selector): void {
    if (!this.#hasStarted) return;
    // A copy, so that a list which is under way for the same selector does not pass for this one.
    this.#unlisted.set(namespace, (this.#unlisted.get(namespace) ?? new Set()).add({ ...selector }));
    this.#queue.add(namespace);
  }

  async #list(namespace: string): Promise<void> {
    const unlisted = this.#unlisted.get(namespace) ?? new Set();
    await Promise.all(
      [...unlisted].map(async (selector) => {
        await this.#sources.livePods.refresh(namespace, selector, () => PATIENCE_MS);
        unlisted.delete(selector);
      }),
    );
    if (unlisted.size === 0) this.#unlisted.delete(namespace);
  }
}
