import type { Cause } from '@configmapset/core/rollout';
import { isApiError, type ApiError } from '@configmapset/kube';

/**
 * A no from RBAC, a quota or somebody's admission webhook, one that is down included. It belongs in the set's status,
 * since trying again will not mend it.
 */
export function isPolicyRefusal(error: unknown): error is ApiError {
  return isApiError(error, 400, 403, 413, 422) || (isApiError(error, 500) && error.detail.includes('webhook'));
}

/** A quota that refuses one object must not stop the work on the others, nor the rollout that is under way. */
export async function refusalOf(write: Promise<void>): Promise<Cause | undefined> {
  try {
    await write;
    return undefined;
  } catch (error) {
    if (!isPolicyRefusal(error)) throw error;
    return { reason: 'StorageRefused', message: error.message };
  }
}
