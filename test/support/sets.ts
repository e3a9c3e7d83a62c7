import { API_VERSION, type Condition, type ConfigMapSet, findCondition, KIND } from '@configmapset/api';
import type { KubeObject } from '@configmapset/kube';

export { configMapSets } from '@configmapset/api';

/** A set that selects the pods whose `app` is `name`, unless `spec` has a selector. */
export function configMapSet(name: string, spec: object): KubeObject & { spec: object } {
  return {
    apiVersion: API_VERSION,
    kind: KIND,
    metadata: { name },
    spec: { selector: { matchLabels: { app: name } }, ...spec },
  };
}

export function conditionOf({ status }: ConfigMapSet, type: Condition['type']): Condition | undefined {
  return findCondition(status, type);
}
