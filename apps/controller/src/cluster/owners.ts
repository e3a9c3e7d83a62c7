import { resources, type KubeObject, type OwnerReference, type Resource } from '@configmapset/kube';

/** What is read of the object that owns a pod. */
export interface Workload extends KubeObject {
  spec?: { replicas?: number; ordinals?: { start?: number } };
  status?: { desiredNumberScheduled?: number };
}

const { replicaSets, statefulSets, daemonSets, deployments, jobs, cronJobs } = resources;
const READABLE: Resource[] = [replicaSets, statefulSets, daemonSets, deployments, jobs, cronJobs];

/** Nothing for a kind that the controller has no right to read. */
export function workloadResource(owner: Pick<OwnerReference, 'apiVersion' | 'kind'>): Resource<Workload> | undefined {
  return READABLE.find(({ apiVersion, kind }) => apiVersion === owner.apiVersion && kind === owner.kind);
}

/** Whether this is the very object that `owner` names, and nobody has deleted it. */
export function isLiveOwner(workload: Workload | undefined, owner: { uid: string }): workload is Workload {
  return workload?.metadata.uid === owner.uid && workload.metadata.deletionTimestamp === undefined;
}
