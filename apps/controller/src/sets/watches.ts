import { isDeepStrictEqual } from 'node:util';
import { hubNames, isConditionTrue, type ConfigMapSet } from '@configmapset/api';
import { sourcesOf } from '@configmapset/core/content';
import { keyOf, type KubeObject } from '@configmapset/kube';
import { setKeyOf } from '../cluster/history.ts';
import type { Context } from '../context.ts';

/** Calls `enqueue` with the key of each set that a change in the caches may concern. Returns the way to stop. */
export function followChanges({ caches, membership, settings }: Context, enqueue: (set: string) => void): () => void {
  /** The sets that read or write each ConfigMap. */
  const users = new Map<string, Set<string>>();
  const configMapsOf = (set: ConfigMapSet): string[] => {
    const { namespace, name } = set.metadata;
    const hubs = hubNames(name).map((hub) => ({ namespace, name: hub }));
    return [...hubs, ...sourcesOf(set, settings.namespace)].map(keyOf);
  };
  function index(before: ConfigMapSet | undefined, after: ConfigMapSet | undefined): void {
    for (const configMap of before ? configMapsOf(before) : []) {
      if (before) users.get(configMap)?.delete(keyOf(before.metadata));
      if (users.get(configMap)?.size === 0) users.delete(configMap);
    }
    if (!after) return;
    for (const configMap of configMapsOf(after)) {
      users.set(configMap, (users.get(configMap) ?? new Set()).add(keyOf(after.metadata)));
    }
  }
  const enqueueAll = (): void => {
    for (const { metadata } of caches.sets.list()) enqueue(keyOf(metadata));
  };

  for (const set of caches.sets.list()) index(undefined, set);
  const removals = [
    membership.onChange(enqueue),
    caches.sets.onChange((before, after) => {
      index(before, after);
      enqueue(keyOf(either(before, after).metadata));
    }),
    caches.configMaps.onChange((before, after) =>
      users.get(keyOf(either(before, after).metadata))?.forEach((set) => enqueue(set)),
    ),
    caches.revisions.onChange((before, after) => enqueue(setKeyOf(either(before, after)))),
    caches.disruptionBudgets.onChange((before, after) => {
      const { namespace } = either(before, after).metadata;
      for (const { metadata, status } of caches.sets.list(namespace)) {
        if (!isConditionTrue(status, 'Ready')) enqueue(keyOf(metadata));
      }
    }),
    caches.nodes.onChange((before, after) => {
      if (!isDeepStrictEqual(before?.status?.conditions, after?.status?.conditions)) enqueueAll();
    }),
  ];
  return () => removals.forEach((remove) => remove());
}

function either<T extends KubeObject>(before: T | undefined, after: T | undefined): T {
  return (after ?? before) as T;
}
