import { AUTO_ANNOTATION, ENABLED_ANNOTATION, isPinAnnotation, ROLLOUT_ANNOTATION, shortHash } from '@configmapset/api';
import type { PodTemplate } from '@configmapset/kube';
import { withSortedKeys } from '../json.ts';
import { findReferences, findUses, type Reference } from './references.ts';
import type { SourceId } from './source-id.ts';

/** All that is kept of a pod template. A workload and its ReplicaSet or ControllerRevision give the same. */
export interface Template {
  id: string;
  /** The same hash, without `stamp`. */
  base: string;
  /** A hash of the spec without the names of its sources. Where it stays, only metadata has changed. */
  spec: string;
  /** The annotation through which `Rollout` makes a new template. */
  stamp?: string;
  labels: Record<string, string>;
  /** The value of the annotation that adopts the workload, whether or not it is valid. */
  auto?: string;
  /** It has the annotation that asks for injection. */
  enabled: boolean;
  /** By that annotation, its pods are refused where no set serves them. */
  needsSet: boolean;
  /** By annotation. */
  pins: Record<string, string>;
  references: Map<SourceId, Reference>;
}

export const TEMPLATE_HASH_LABEL = 'pod-template-hash';

export function templateOf({ metadata, spec }: PodTemplate): Template {
  const { [TEMPLATE_HASH_LABEL]: _hash, ...labels } = metadata?.labels ?? {};
  const { [ROLLOUT_ANNOTATION]: stamp, ...annotations } = metadata?.annotations ?? {};
  const nameless = structuredClone(spec);
  for (const use of findUses(nameless)) use.rename('');
  const base = hashOf([labels, annotations, spec]);
  return {
    id: hashOf([base, stamp]),
    base,
    spec: hashOf(nameless),
    stamp,
    labels,
    auto: autoValueOf(annotations),
    enabled: asksForInjection(annotations),
    needsSet: annotations[ENABLED_ANNOTATION] === 'true',
    pins: Object.fromEntries(Object.entries(annotations).filter(([key]) => isPinAnnotation(key))),
    references: findReferences(spec),
  };
}

export function asksForInjection(annotations: Record<string, string> = {}): boolean {
  return annotations[ENABLED_ANNOTATION] === 'true' || annotations[ENABLED_ANNOTATION] === 'optional';
}

/** `"false"` is as good as no annotation, for charts in which a key is easier to set than to remove. */
export function autoValueOf(annotations: Record<string, string> = {}): string | undefined {
  const value = annotations[AUTO_ANNOTATION];
  return value === 'false' ? undefined : value;
}

/** A ControllerRevision holds the template as kube-controller-manager encoded it: in another order, and with nulls. */
function hashOf(value: unknown): string {
  const canonical = (_key: string, field: unknown): unknown => {
    if (field === null) return undefined;
    if (typeof field !== 'object' || Array.isArray(field)) return field;
    return withSortedKeys({ ...field });
  };
  return shortHash(JSON.stringify([value], canonical), 12);
}
