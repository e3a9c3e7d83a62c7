import type { Rollout, Workload } from '@configmapset/core/triggers';
import { isApiError, type KubeObject } from '@configmapset/kube';
import type { TriggerContext } from './context.ts';
import type { WorkloadKind } from './kinds.ts';

/** Dates a rollout that no leader saw begin: no pod of a template is older than its revision. */
export async function dateRollout(
  { client, log }: TriggerContext,
  { revisions }: WorkloadKind,
  workload: Workload,
  signal: AbortSignal,
): Promise<Rollout | undefined> {
  const { namespace, name, uid } = workload.metadata;
  const trim = ({ metadata }: KubeObject): number | undefined => {
    const owned = metadata.ownerReferences?.some((owner) => owner.uid === uid);
    return owned ? Date.parse(metadata.creationTimestamp ?? '') : undefined;
  };
  try {
    const options = { namespace, labelSelector: workload.selector, metadataOnly: true, trim, signal };
    const { items } = await client.list(revisions, options);
    return items.length > 0 ? { revisionMadeAt: Math.max(...items) } : undefined;
  } catch (error) {
    // Asking again would not help, and would hold the restart back for good.
    if (!isApiError(error, 403)) throw error;
    log.warn({ namespace, name, error: String(error) }, "Cannot date a workload's rollout, so it may get one too many");
    return undefined;
  }
}
