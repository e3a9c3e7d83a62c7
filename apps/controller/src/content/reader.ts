import type { ConfigMapSet } from '@configmapset/api';
import type { OptedInWorkload } from '@configmapset/core/workloads';

/** As in `status.observedSources`. */
export type SourceVersions = Record<string, string>;

/** What a set's content follows from, apart from the data of its sources. */
export interface ContentRequest {
  set: ConfigMapSet;
  workloads: readonly OptedInWorkload[];
}

export interface Reading {
  versions: SourceVersions;
  /** The read was not finished, and is worth repeating. */
  transient?: true;
}

/** Turns sources into content: into files, or into copies. */
export interface ContentReader<Content extends Reading> {
  /** As keys of `status.observedSources`. */
  sourcesOf(request: ContentRequest): string[];
  /** Whether two requests make the same content of the same sources. */
  isSame(one: ContentRequest, other: ContentRequest): boolean;
  read(request: ContentRequest): Promise<Content>;
  /** Whether any of the sources with these keys now holds other data than `content` was made from. */
  hasNewData(request: ContentRequest, keys: readonly string[], content: Content): Promise<boolean>;
}
