import type { ConfigMapSet, WorkloadRef } from '@configmapset/api';
import { adoptingSet } from '@configmapset/core/adoption';
import { workloadKey } from '@configmapset/core/workloads';
import { keyOf, matchesSelector, type Informer } from '@configmapset/kube';

type Labels = Record<string, string>;

/**
 * Finds the sets that select a pod without trying every set of its namespace. Each set is indexed by one label that
 * it requires, the one with the fewest sets so far; one that has only expressions is tried for every pod. A set with
 * `workloadRef` is indexed by its workload.
 */
export class SetIndex {
  readonly #sets: Informer<ConfigMapSet>;
  /** The sets' names. */
  readonly #byIndexKey = new Map<string, Set<string>>();
  /** By the set's key. */
  readonly #indexKeyOf = new Map<string, string>();

  /** The informer must not have been started. */
  constructor(sets: Informer<ConfigMapSet>) {
    this.#sets = sets;
    sets.onChange((before, after) => {
      // A selector cannot change, so only a set's coming and going matters.
      if (before?.metadata.uid === after?.metadata.uid) return;
      if (before) this.#remove(before);
      if (after) this.#add(after);
    });
  }

  /** In order of name, so that every replica injects alike. */
  selecting(namespace: string, labels: Labels = {}): ConfigMapSet[] {
    return [namespace, ...indexKeysOf(namespace, labels)]
      .flatMap((indexKey) => [...(this.#byIndexKey.get(indexKey) ?? [])])
      .sort()
      .flatMap((name) => this.#sets.get(namespace, name) ?? [])
      .filter(({ spec }) => spec.selector && matchesSelector(spec.selector, labels));
  }

  /** The sets whose `workloadRef` names the workload. */
  naming(namespace: string, workload: WorkloadRef | undefined): ConfigMapSet[] {
    const names = workload && this.#byIndexKey.get(indexKeyOfWorkload(namespace, workload));
    return [...(names ?? [])].flatMap((name) => this.#sets.get(namespace, name) ?? []);
  }

  /** The one of them that acts. */
  adopting(namespace: string, workload: WorkloadRef | undefined): ConfigMapSet | undefined {
    return adoptingSet(this.naming(namespace, workload));
  }

  #add({ metadata, spec }: ConfigMapSet): void {
    const sizeOf = (indexKey: string): number => this.#byIndexKey.get(indexKey)?.size ?? 0;
    const choices = spec.workloadRef
      ? [indexKeyOfWorkload(metadata.namespace, spec.workloadRef)]
      : indexKeysOf(metadata.namespace, spec.selector?.matchLabels);
    const [indexKey = metadata.namespace] = choices.sort((one, other) => sizeOf(one) - sizeOf(other));
    this.#byIndexKey.set(indexKey, (this.#byIndexKey.get(indexKey) ?? new Set()).add(metadata.name));
    this.#indexKeyOf.set(keyOf(metadata), indexKey);
  }

  #remove({ metadata }: ConfigMapSet): void {
    const indexKey = this.#indexKeyOf.get(keyOf(metadata)) ?? '';
    this.#indexKeyOf.delete(keyOf(metadata));
    this.#byIndexKey.get(indexKey)?.delete(metadata.name);
    if (this.#byIndexKey.get(indexKey)?.size === 0) this.#byIndexKey.delete(indexKey);
  }
}

function indexKeysOf(namespace: string, labels: Labels = {}): string[] {
  return Object.entries(labels).map(([key, value]) => `${namespace}/${key}=${value}`);
}

function indexKeyOfWorkload(namespace: string, workload: WorkloadRef): string {
  return `${namespace}/${workloadKey(workload)}`;
}
