import type { ConfigMapSet } from '@configmapset/api';
import { trimPod } from '@configmapset/core/rollout';
import { isApiError, resources, type Pod } from '@configmapset/kube';
import type { Session } from '../session.ts';

/** The pods that a set selects, or undefined where the user may not list them. */
export async function listPods({ client }: Session, { metadata, spec }: ConfigMapSet): Promise<Pod[] | undefined> {
  try {
    const options = { namespace: metadata.namespace, labelSelector: spec.selector, trim: trimPod };
    return (await client.list(resources.pods, options)).items;
  } catch (error) {
    if (isApiError(error, 403)) return undefined;
    throw error;
  }
}
