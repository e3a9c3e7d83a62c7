import type { Rollout, Workload, WorkloadObject } from '@configmapset/core/triggers';
import { type KubeClient, type Resource, resources } from '@configmapset/kube';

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

/** Dates a rollout that no leader saw begin: no pod of a template is older than its revision. */
export async function dateRollout(
  client: KubeClient,
  { revisions }: WorkloadKind,
  workload: Workload,
  signal: AbortSignal,
): Promise<Rollout | undefined> {
  const { namespace, uid } = workload.metadata;
  const { items } = await client.list(revisions, {
    namespace,
    labelSelector: workload.selector,
    metadataOnly: true,
    signal,
    trim: ({ metadata }) => {
      const owned = metadata.ownerReferences?.some((owner) => owner.uid === uid);
      return owned ? Date.parse(metadata.creationTimestamp ?? '') : undefined;
    },
  });
  return items.length > 0 ? { revisionMadeAt: Math.max(...items) } : undefined;
}
