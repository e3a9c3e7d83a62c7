import type { Finding } from '@configmapset/core/inspect';
import { isApiError } from '@configmapset/kube';

/** A check that the user's rights do not allow is reported as not made, and the others go on. */
export async function check(what: string, run: () => Promise<Finding[]>): Promise<Finding[]> {
  try {
    return await run();
  } catch (error) {
    if (!isApiError(error)) throw error;
    return [{ level: 'unknown', message: `${what}: not checked (${error.code === 403 ? 'forbidden' : error.detail})` }];
  }
}
