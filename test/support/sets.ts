import { API_VERSION, type ConfigMapSet, KIND, PLURAL } from '@configmapset/api';
import type { KubeObject, Resource } from '@configmapset/kube';

export const configMapSets: Resource<ConfigMapSet> = {
  apiVersion: API_VERSION,
  kind: KIND,
  plural: PLURAL,
  namespaced: true,
};

/** A set that selects the pods whose `app` is `name`, unless `spec` has a selector. */
export function configMapSet(name: string, spec: object): KubeObject & { spec: object } {
  return {
    apiVersion: API_VERSION,
    kind: KIND,
    metadata: { name },
    spec: { selector: { matchLabels: { app: name } }, ...spec },
  };
}
