import type { Successor } from '@configmapset/api';
import { groupKey } from '../../limits.ts';
import type { PlanContext } from '../context/context.ts';
import type { ClassifiedPod } from './classify.ts';

/** Pods that share a partition and a budget. */
export interface Group {
  pods: ClassifiedPod[];
  /** Evicted pods whose replacements do not exist yet. They keep their place, and are unavailable. */
  pendingReplacements: Successor[];
  size: number;
  /** How many of both have the update as their target. */
  onUpdate: number;
}

/** In an order that does not depend on the order of the pods. */
export function groupsOf(pods: readonly ClassifiedPod[], pending: readonly Successor[], context: PlanContext): Group[] {
  const podsOf = Map.groupBy(pods, ({ object }) => groupKey(object, context.strategy));
  const pendingOf = Map.groupBy(pending, ({ group }) => group);
  return [...new Set([...podsOf.keys(), ...pendingOf.keys()])].sort().map((key) => {
    const group = { pods: podsOf.get(key) ?? [], pendingReplacements: pendingOf.get(key) ?? [] };
    return {
      ...group,
      size: group.pods.length + group.pendingReplacements.length,
      onUpdate:
        countOf(group.pods, (pod) => hasUpdate(pod, context)) +
        countOf(group.pendingReplacements, ({ revision }) => revision === context.update.id),
    };
  });
}

export function hasUpdate({ target }: ClassifiedPod, { update }: PlanContext): boolean {
  return target?.revision === update.id;
}

export function countOf<T>(items: readonly T[], test: (item: T) => unknown): number {
  return items.reduce((count, item) => (test(item) ? count + 1 : count), 0);
}
