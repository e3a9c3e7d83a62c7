import { isDeepStrictEqual } from 'node:util';
import type { ConfigMapSetSpec } from '@configmapset/api';
import type { Bundle } from '@configmapset/protocol';
import type { FieldError } from '../field-error.ts';

export type ContentSpec = Pick<ConfigMapSetSpec, 'data' | 'binaryData' | 'dataFrom' | 'structuredData' | 'profiles'>;

/** Whether two specs ask for the same files, given the same sources. */
export function hasSameContent(a: ContentSpec, b: ContentSpec): boolean {
  const partsOf = ({
    data = {},
    binaryData = {},
    dataFrom = [],
    structuredData = {},
    profiles = [],
  }: ContentSpec): unknown => [data, binaryData, dataFrom, structuredData, profiles];
  return isDeepStrictEqual(partsOf(a), partsOf(b));
}

/** What is read of a ConfigMap. */
export interface Source {
  data?: Record<string, string> | undefined;
  binaryData?: Record<string, string> | undefined;
}

export interface ContentInput {
  namespace: string;
  controlPlaneNamespace: string;
  spec: ContentSpec;
  /** By `namespace/name`. A ConfigMap that does not exist is not here. */
  sources: ReadonlyMap<string, Source>;
}

/** No error or warning quotes a value of a file, so all may go into status and Events. */
export interface Content {
  /** There exactly when `faults` and `missing` are both empty. */
  bundle?: Bundle;
  faults: FieldError[];
  /** Required ConfigMaps that do not exist, and may a moment later. */
  missing: FieldError[];
  warnings: string[];
  /** The errors say that the work was not finished, not that the content is wrong. Do not remember them. */
  transient?: true;
}
