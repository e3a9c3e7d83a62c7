import { isDeepStrictEqual } from 'node:util';
import { copyHubNames, isConditionTrue, type ConfigMapSet } from '@configmapset/api';
import { copiesByRevision, isCopyHub, isCopyObject } from '@configmapset/core/adoption';
import { refOf } from '@configmapset/core/workloads';
import { keyOf, type KubeObject } from '@configmapset/kube';
import { setKeyOf } from '../cluster/history.ts';
import type { LeaderContext } from '../context.ts';

/**
 * Calls `enqueue` with the key of each set that a change in the caches may concern. Returns the way to stop. Each set
 * follows its own sources, through `SourceWatch`.
 */
export function followChanges(context: LeaderContext, enqueue: (set: string) => void): () => void {
  const { caches, membership, workloads, setIndex, histories, sources } = context;
  const enqueueEach = (sets: readonly ConfigMapSet[]): void => sets.forEach(({ metadata }) => enqueue(keyOf(metadata)));
  function onCopyChange(before: KubeObject | undefined, after: KubeObject | undefined): void {
    const hub = before && isCopyHub(before.metadata) ? before.metadata : undefined;
    if (hub)
      enqueueEach(
        caches.sets.list(hub.namespace).filter(({ metadata }) => copyHubNames(metadata.name).includes(hub.name)),
      );
    if (!before || !isCopyObject(before.metadata) || (after && isCopyObject(after.metadata))) return;
    const { namespace, name } = before.metadata;
    const listsIt = (set: ConfigMapSet): boolean =>
      copiesByRevision(histories.of(set))
        .values()
        .some((copies) => copies.some(({ copy }) => copy === name));
    enqueueEach(caches.sets.list(namespace).filter((set) => set.spec.workloadRef && listsIt(set)));
  }

  const removals = [
    membership.onChange(enqueue),
    caches.sets.onChange((before, after) => {
      const { metadata, spec } = either(before, after);
      enqueue(keyOf(metadata));
      // Another set may take its place, or give way to it.
      if (!before || !after) enqueueEach(setIndex.naming(metadata.namespace, spec.workloadRef));
    }),
    workloads.onChange((workload) => {
      const { namespace = '' } = workload.metadata;
      enqueueEach([
        ...setIndex.naming(namespace, refOf(workload)),
        ...setIndex.selecting(namespace, workload.template.labels),
      ]);
    }),
    sources.onChange((_kind, before, after) => onCopyChange(before, after)),
    caches.revisions.onChange((before, after) => enqueue(setKeyOf(either(before, after)))),
    caches.disruptionBudgets.onChange((before, after) => {
      const { namespace } = either(before, after).metadata;
      for (const { metadata, status } of caches.sets.list(namespace)) {
        if (!isConditionTrue(status, 'Ready')) enqueue(keyOf(metadata));
      }
    }),
    caches.nodes.onChange((before, after) => {
      if (!isDeepStrictEqual(before?.status?.conditions, after?.status?.conditions)) enqueueEach(caches.sets.list());
    }),
  ];
  return () => removals.forEach((remove) => remove());
}

function either<T extends KubeObject>(before: T | undefined, after: T | undefined): T {
  return (after ?? before) as T;
}
