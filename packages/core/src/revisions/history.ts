import { hasFinished, runsToCompletion } from '../pod.ts';
import type { ManagedPod } from '../managed-pod/managed-pod.ts';
import type { StoredRevision } from './stored.ts';

const MAX_ALIASES = 16;

type Known = Pick<StoredRevision, 'id' | 'name' | 'customVersions'>;

/** By id, by the ControllerRevision's name, or by alias. */
export function findRevision<T extends Known>(history: readonly T[], wanted: string): T | undefined {
  return (
    history.find(({ id, name }) => id === wanted || name === wanted) ??
    history.findLast(({ customVersions }) => customVersions.includes(wanted))
  );
}

export function unknownRevision(history: readonly Known[], wanted: string): string {
  const stored = history.map(({ id, customVersions }) =>
    customVersions.length > 0 ? `${id} (${customVersions.join(', ')})` : id,
  );
  return `no stored revision is called ${JSON.stringify(wanted)}; there ${stored.length > 0 ? `are ${stored.join(', ')}` : 'is none yet'}`;
}

/** Another revision that has this alias already. An alias stays with the content that had it first. */
export function aliasHolder<T extends Known>(history: readonly T[], alias: string, id: string): T | undefined {
  return history.find((other) => other.id !== id && other.customVersions.includes(alias));
}

export function withAlias(customVersions: readonly string[], alias: string | undefined): string[] {
  return [...new Set(alias ? [alias, ...customVersions] : customVersions)].slice(0, MAX_ALIASES);
}

/** The revisions that pods have or may have to load, the most pressing first. */
export function revisionsOfPods(pods: readonly ManagedPod[]): string[] {
  const loading = new Set<string>();
  const loaded = new Set<string>();
  for (const { object, agents, target, confirmed } of pods) {
    if (!agents || !target || hasFinished(object)) continue;
    const needsNoMore = confirmed && !runsToCompletion(object.spec);
    (needsNoMore ? loaded : loading).add(target.revision);
  }
  return [...new Set([...[...loading].sort(), ...[...loaded].sort()])];
}

/** The oldest revisions that are not in use, as many as bring history down to its limit. */
export function prunable<T extends Known>(history: readonly T[], inUse: ReadonlySet<string>, limit: number): T[] {
  return history.filter(({ id }) => !inUse.has(id)).slice(0, Math.max(0, history.length - limit));
}
