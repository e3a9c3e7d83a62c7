import type { ConfigMapSet } from '@configmapset/api';
import { historyOf, owningSet, type StoredRevision } from '@configmapset/core/revisions';
import { ownerOf } from '@configmapset/core/rollout';
import { keyOf, type ControllerRevision, type Informer } from '@configmapset/kube';

/** The cached revisions, by set. */
export class Histories {
  readonly #bySet = new Map<string, Set<ControllerRevision>>();

  /** The informer must not have been started. */
  constructor(revisions: Informer<ControllerRevision>) {
    revisions.onChange((before, after) => {
      if (before) this.#forget(before);
      if (after) this.#bySet.set(setKeyOf(after), (this.#bySet.get(setKeyOf(after)) ?? new Set()).add(after));
    });
  }

  /** Oldest first. The revisions of a deleted set of the same name are left to the garbage collector. */
  of({ metadata }: ConfigMapSet): StoredRevision[] {
    const named = [...(this.#bySet.get(keyOf(metadata)) ?? [])];
    const own = named.filter((object) => (ownerOf(object)?.uid ?? metadata.uid) === metadata.uid);
    return historyOf(metadata.name, own);
  }

  #forget(revision: ControllerRevision): void {
    const siblings = this.#bySet.get(setKeyOf(revision));
    siblings?.delete(revision);
    if (siblings?.size === 0) this.#bySet.delete(setKeyOf(revision));
  }
}

export function setKeyOf(revision: ControllerRevision): string {
  return keyOf({ namespace: revision.metadata.namespace, name: owningSet(revision) ?? '' });
}
