import type { WorkloadObject } from '@configmapset/core/triggers';
import { type Resource, resources } from '@configmapset/kube';

export interface WorkloadKind {
  resource: Resource<WorkloadObject>;
  /** What Kubernetes makes for each new pod template. */
  revisions: Resource;
}

export const WORKLOAD_KINDS: WorkloadKind[] = [
  { resource: resources.deployments, revisions: resources.replicaSets },
  { resource: resources.statefulSets, revisions: resources.controllerRevisions },
  { resource: resources.daemonSets, revisions: resources.controllerRevisions },
];
