import {
  CUSTOM_VERSIONS_ANNOTATION,
  OUTCOME_ANNOTATION,
  type ConfigMapSet,
  type ConfigMapSetStatus,
} from '@configmapset/api';
import {
  aliasHolder,
  bundleOf,
  encodeOutcome,
  outcomeChanges,
  owningSet,
  prunable,
  revisionAnnotations,
  revisionObject,
  withAlias,
  withOwnership,
  type StoredRevision,
} from '@configmapset/core/revisions';
import type { Revision } from '@configmapset/core/rollout';
import { isApiError, resources, type ControllerRevision } from '@configmapset/kube';
import { FormatError, type Bundle } from '@configmapset/protocol';
import type { Context } from '../context.ts';

const { controllerRevisions } = resources;

/** One set's history, which is its ControllerRevisions. */
export class RevisionHistory {
  readonly #context: Context;
  /** Also of revisions that somebody has deleted, so that they come back as they were. */
  #lastSeen = new Map<string, StoredRevision>();

  constructor(context: Context) {
    this.#context = context;
  }

  list(set: ConfigMapSet): StoredRevision[] {
    return this.#context.histories.of(set);
  }

  /** Makes this content the newest revision. */
  async store(set: ConfigMapSet, bundle: Bundle, alias: string | undefined): Promise<void> {
    const history = this.list(set);
    const stored = history.find(({ id }) => id === bundle.revision);
    const newest = history.at(-1);
    const sequence = stored && stored === newest ? stored.sequence : (newest?.sequence ?? 0) + 1;
    const aliases = withAlias((stored ?? this.#lastSeen.get(bundle.revision))?.customVersions ?? [], alias);
    if (!stored) return this.#create(set, revisionObject(set, bundle, sequence, aliases));

    const annotations = revisionAnnotations(set, aliases);
    const isRight = Object.entries(annotations).every(
      ([key, value]) => stored.object.metadata.annotations?.[key] === value,
    );
    if (!isRight || sequence !== stored.sequence) await this.#amend(set, stored.object, sequence, annotations);
  }

  /** Brings back the revisions in use that have been deleted, and claims those that a backup has left without an owner. */
  async repair(set: ConfigMapSet, inUse: readonly Bundle[]): Promise<void> {
    const history = this.list(set);
    for (const { object, sequence } of history) {
      if (withOwnership(object.metadata, set) !== object.metadata) await this.#amend(set, object, sequence, {});
    }
    for (const bundle of inUse.filter(({ revision }) => !history.some(({ id }) => id === revision))) {
      const was = this.#lastSeen.get(bundle.revision);
      const object = revisionObject(set, bundle, was?.sequence ?? 0, []);
      const annotations = was?.object.metadata.annotations ?? aliasFromStatus(set, bundle.revision);
      await this.#create(set, { ...object, metadata: withOwnership({ ...object.metadata, annotations }, set) });
    }
    this.#lastSeen = new Map(this.list(set).map((stored) => [stored.id, stored]));
  }

  /** Marks the revisions that have failed or were skipped. Only people read the marks, so no rollout waits for one. */
  async recordOutcomes(set: ConfigMapSet, next: ConfigMapSetStatus): Promise<void> {
    const { client, caches, log } = this.#context;
    for (const [{ id, object }, outcome] of outcomeChanges(this.list(set), set.status, next)) {
      const metadata = { annotations: { [OUTCOME_ANNOTATION]: outcome ? encodeOutcome(outcome) : null } };
      try {
        caches.revisions.record(await client.patch(controllerRevisions, object.metadata, { metadata }));
      } catch (error) {
        if (!isApiError(error)) throw error;
        const { namespace, name } = set.metadata;
        log.warn({ namespace, set: name, revision: id, error: error.message }, "Cannot note a revision's outcome");
      }
    }
  }

  /** Nothing where the revision is gone or unreadable. */
  async load(set: ConfigMapSet, revision: string): Promise<Bundle | undefined> {
    const stored = this.list(set).find(({ id }) => id === revision);
    const object = stored && (await this.#context.client.get(controllerRevisions, stored.object.metadata));
    try {
      return object && bundleOf(object);
    } catch (error) {
      if (error instanceof FormatError) return undefined;
      throw error;
    }
  }

  /** An edit of a source makes new content under an unchanged spec, and that content gets no alias. */
  aliasFor(set: ConfigMapSet, revision: string): string | undefined {
    const { customVersion } = set.spec;
    return customVersion && !aliasHolder(this.list(set), customVersion, revision) ? customVersion : undefined;
  }

  /** Deletes the oldest revisions that are not in use, down to the history's limit. */
  async truncate(set: ConfigMapSet, inUse: readonly (string | undefined)[]): Promise<void> {
    const history = this.list(set);
    // Were the revision that has the spec's alias pruned, the alias would pass to other content.
    const named = history.find(({ customVersions }) => customVersions.includes(set.spec.customVersion ?? ''));
    const kept = new Set([...inUse, named?.id].filter((id) => id !== undefined));
    await Promise.all(prunable(history, kept, set.spec.revisionHistoryLimit).map((stored) => this.#remove(stored)));
  }

  async #remove({ object: { metadata } }: StoredRevision): Promise<void> {
    const { uid, resourceVersion } = metadata;
    await this.#context.client.delete(controllerRevisions, metadata, { preconditions: { uid, resourceVersion } });
  }

  async #create(set: ConfigMapSet, object: ControllerRevision): Promise<void> {
    const { client, caches } = this.#context;
    try {
      caches.revisions.record(await client.create(controllerRevisions, object));
    } catch (error) {
      // The cache is behind, or the object has lost our label, or a deleted set of this name has left it.
      const existing = isApiError(error, 409) && (await client.get(controllerRevisions, object.metadata));
      if (!existing || owningSet(existing) !== set.metadata.name) throw error;
      await this.#amend(set, existing, object.revision, object.metadata.annotations ?? {});
    }
  }

  async #amend(set: ConfigMapSet, object: ControllerRevision, revision: number, changes: object): Promise<void> {
    const { client, caches } = this.#context;
    const { resourceVersion, labels, annotations, ownerReferences } = withOwnership(object.metadata, set);
    const metadata = { resourceVersion, labels, annotations: { ...annotations, ...changes }, ownerReferences };
    caches.revisions.record(await client.patch(controllerRevisions, object.metadata, { metadata, revision }));
  }
}

export function lastUpdateOf({ status }: ConfigMapSet): Revision | undefined {
  return status?.updateRevision ? { id: status.updateRevision, customVersion: status.updateCustomVersion } : undefined;
}

function aliasFromStatus({ status = {} }: ConfigMapSet, revision: string): Record<string, string> {
  const aliases = {
    [status.updateRevision ?? '']: status.updateCustomVersion,
    [status.currentRevision ?? '']: status.currentCustomVersion,
  };
  return { [CUSTOM_VERSIONS_ANNOTATION]: JSON.stringify(withAlias([], aliases[revision])) };
}
