import type { Successor, UpdateStrategy } from '@configmapset/api';
import type { Pod } from '@configmapset/kube';
import { matchesSelector } from '@configmapset/kube/selector';
import { isLive, runsToCompletion } from '../pod.ts';
import type { Member } from './member.ts';
import type { Scene } from './scene.ts';

export interface Fleet {
  /** The pods that the rollout moves. */
  members: Member[];
  uninjected: Member[];
  /** Injected, but relabelled out of the selector. They finish a move that is under way, and start none. */
  strays: Member[];
}

/** Pods that share a partition and a budget. */
export interface Group {
  members: Member[];
  /** Evicted pods whose successors do not exist yet. They keep their place, and are unavailable. */
  vacancies: Successor[];
  size: number;
  /** Members and vacancies whose target is the update. */
  onUpdate: number;
}

export function fleetOf({ pods, set }: Scene): Fleet {
  const fleet: Fleet = { members: [], uninjected: [], strays: [] };
  for (const member of pods) {
    const { pod, agents } = member;
    if (!isLive(pod) || runsToCompletion(pod.spec)) continue;
    const matches = matchesSelector(set.spec.selector, pod.metadata.labels);
    if (agents?.sidecar) (matches ? fleet.members : fleet.strays).push(member);
    else if (matches) fleet.uninjected.push(member);
  }
  return fleet;
}

export function groupKey({ metadata: { labels = {} } }: Pod, { matchLabelKeys = [] }: UpdateStrategy): string {
  return matchLabelKeys.map((key) => (Object.hasOwn(labels, key) ? `${key}=${labels[key]}` : `!${key}`)).join(',');
}

/** In an order that does not depend on the order of the pods. */
export function groupsOf(members: readonly Member[], vacancies: readonly Successor[], scene: Scene): Group[] {
  const membersOf = Map.groupBy(members, ({ pod }) => groupKey(pod, scene.strategy));
  const vacanciesOf = Map.groupBy(vacancies, (vacancy) => vacancy.group);
  return [...new Set([...membersOf.keys(), ...vacanciesOf.keys()])].sort().map((key) => {
    const group = { members: membersOf.get(key) ?? [], vacancies: vacanciesOf.get(key) ?? [] };
    return {
      ...group,
      size: group.members.length + group.vacancies.length,
      onUpdate:
        countOf(group.members, ({ target }) => target?.revision === scene.update.id) +
        countOf(group.vacancies, ({ revision }) => revision === scene.update.id),
    };
  });
}

export function countOf<T>(items: readonly T[], test: (item: T) => unknown): number {
  return items.reduce((count, item) => (test(item) ? count + 1 : count), 0);
}
