// Three moments of one rollout, as the planner of release 0.1.0 stored them. The set `web` reloads two pods by a hook,
// with a canary soak of 60 s, two batches, and the finalize gates `first` and `second`.
import { specSchema, type ConfigMapSet } from '@configmapset/api';
import type { Pod } from '@configmapset/kube';
import golden from '../golden/rollout-0.1.0.json' with { type: 'json' };
import { managedPodOf } from '../managed-pod/managed-pod.ts';
import type { RolloutObservation } from '../rollout/index.ts';

export const KEY = Buffer.from('simulation');
export const V1 = '0000000000000001';
export const V2 = '0000000000000002';

export interface Snapshot {
  now: number;
  set: ConfigMapSet;
  pods: Pod[];
}

/** A copy that a test may change. The spec has today's defaults, which the API server adds on every read. */
export function snapshotAt(moment: keyof typeof golden): Snapshot {
  const snapshot = structuredClone(golden[moment]) as unknown as Snapshot;
  snapshot.set.spec = specSchema.parse(snapshot.set.spec);
  return snapshot;
}

export function observe({ now, set, pods }: Snapshot): RolloutObservation {
  return {
    set,
    update: { id: V2 },
    history: [V1, V2],
    pods: pods.map((pod) => managedPodOf(pod, set.metadata.name, KEY)),
    live: true,
    node: (name) => ({ metadata: { name }, status: { conditions: [{ type: 'Ready', status: 'True' }] } }),
    disruptionBudgets: [],
    canRecreateContainers: false,
    refusals: new Map(),
    queryResults: new Map(),
    now,
  };
}
