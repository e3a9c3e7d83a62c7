import type { ConfigMapSet } from '@configmapset/api';
import { historyOf, type StoredRevision } from '@configmapset/core/revisions';
import { ownerOf } from '@configmapset/core/rollout';
import type { Caches } from './caches.ts';

/** Oldest first. The revisions of a deleted set of the same name are left to the garbage collector. */
export function cachedHistory({ revisions }: Caches, { metadata }: ConfigMapSet): StoredRevision[] {
  const own = revisions
    .list(metadata.namespace)
    .filter((object) => (ownerOf(object)?.uid ?? metadata.uid) === metadata.uid);
  return historyOf(metadata.name, own);
}
