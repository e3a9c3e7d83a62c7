import {
  ABORT_ANNOTATION,
  PROMOTE_ANNOTATION,
  RETRY_ANNOTATION,
  shortHash,
  type ConfigMapSet,
} from '@configmapset/api';
import { effectOf } from './effect.ts';
import { withSortedKeys } from './json.ts';

/** Keys are sorted, so that neither an API server nor a release of ours can make a new attempt by reordering them. */
export function attemptOf(set: ConfigMapSet, revision: string): string {
  const { effectPolicy } = set.spec;
  const { preset, fallback, preflight } = effectPolicy;
  const parts = [
    revision,
    effectOf(effectPolicy),
    retryOf(set),
    ...((preset ?? fallback ?? preflight) ? [{ preset, fallback, preflight }] : []),
  ];
  const sorted = (_key: string, value: unknown): unknown =>
    typeof value === 'object' && value !== null && !Array.isArray(value) ? withSortedKeys({ ...value }) : value;
  return shortHash(JSON.stringify(parts, sorted), 12);
}

export function retryOf({ metadata }: ConfigMapSet): string {
  return metadata.annotations?.[RETRY_ANNOTATION] ?? '';
}

/** Whether the abort annotation names the update, with a value that the controller has not seen before. */
export function asksToAbort(
  { metadata, status }: ConfigMapSet,
  update: { id: string; customVersion?: string },
): boolean {
  const abort = metadata.annotations?.[ABORT_ANNOTATION];
  return Boolean(abort) && abort !== status?.rollout?.abort && [update.id, update.customVersion].includes(abort);
}

/** The same for the annotation of `promote --now`, whose first word names the update. */
export function asksToPromote(
  { metadata, status }: ConfigMapSet,
  update: { id: string; customVersion?: string },
): boolean {
  const value = metadata.annotations?.[PROMOTE_ANNOTATION];
  if (!value || value === status?.rollout?.promote) return false;
  return [update.id, update.customVersion].some((name) => name && (value === name || value.startsWith(`${name} `)));
}
