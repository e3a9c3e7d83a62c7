import { API_VERSION, KIND, SET_KEY, setLabelValue, type ConfigMapSet } from '@configmapset/api';
import type { Metadata } from '@configmapset/kube';
import { ownerOf } from '../pod.ts';

/** What marks a hub or a revision as the set's. */
export function ownedMetadata({ metadata }: ConfigMapSet, name: string): Metadata {
  return {
    name,
    namespace: metadata.namespace,
    labels: { [SET_KEY]: setLabelValue(metadata.name), 'app.kubernetes.io/managed-by': 'configmapset' },
    annotations: { [SET_KEY]: metadata.name },
    ownerReferences: [
      { apiVersion: API_VERSION, kind: KIND, name: metadata.name, uid: metadata.uid ?? '', controller: true },
    ],
  };
}

/** The name of the set that made an object. It goes by name, as a backup is restored with other UIDs or no owners. */
export function owningSet(object: { metadata: Metadata }): string | undefined {
  const owner = ownerOf(object);
  if (!owner) return object.metadata.annotations?.[SET_KEY];
  return owner.kind === KIND && owner.apiVersion === API_VERSION ? owner.name : undefined;
}

/** `actual` with all that {@link ownedMetadata} asks for; the same object if it lacks nothing. */
export function withOwnership(actual: Metadata, set: ConfigMapSet): Metadata {
  const { labels, annotations, ownerReferences = [] } = ownedMetadata(set, actual.name);
  const isWhole =
    ownerOf({ metadata: actual })?.uid === set.metadata.uid &&
    actual.labels?.[SET_KEY] === labels?.[SET_KEY] &&
    actual.annotations?.[SET_KEY] === annotations?.[SET_KEY];
  if (isWhole) return actual;
  return {
    ...actual,
    labels: { ...actual.labels, ...labels },
    annotations: { ...actual.annotations, ...annotations },
    ownerReferences: [...ownerReferences, ...(actual.ownerReferences ?? []).filter(({ controller }) => !controller)],
  };
}
