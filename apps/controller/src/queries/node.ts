import { isApiError, type KubeClient, type Lease, pause, type Pod, resources } from '@configmapset/kube';
import type { Context } from '../context.ts';
import type { Poll, QueryOf } from './poll.ts';

const KUBELET_TIMEOUT_MS = 3000;
const POLL_MS = 500;
const EARLY_BEATS = 0.95;
const LATE_BEATS = 1.5;
/** kubelet tries again every ten seconds to store a status that it could not. */
const RESEND_MS = 11_000;

/**
 * Agrees once the pod's status can be believed: its node is in touch with the API server, and has been for long enough
 * to report any trouble. Kubernetes takes 40 s or more to notice a silent node, and shows its pods as Ready meanwhile.
 */
export async function askNode(
  { pod, failureWindowMs }: QueryOf<'node'>,
  { report, signal }: Poll,
  { client, caches }: Context,
): Promise<void> {
  if ((await awaitSignOfLife(pod, client, signal)) === 'has been away') {
    await pause(failureWindowMs + RESEND_MS, signal);
    // Any sign will do now, or a node that always looks as if it had been away would hold the rollout for good.
    await awaitSignOfLife(pod, client, signal);
  }
  // If we could not reach the API server, then neither could kubelet.
  const { steadyMs } = caches.pods;
  if (steadyMs < RESEND_MS) await pause(RESEND_MS - steadyMs, signal);
  report({ kind: 'agreed' });
}

async function awaitSignOfLife(pod: Pod, client: KubeClient, signal: AbortSignal): Promise<'steady' | 'has been away'> {
  const { renewTime: last, leaseDurationSeconds = 40 } = (await readLease(pod, client, signal)) ?? {};
  // A virtual node may keep no Lease, and then has no heartbeat to wait for.
  if (!last) return 'steady';
  // kubelet beats four times in the Lease's duration. It is late after an outage, and early after a restart.
  const beatsUntil = (time: number): number => (time - Date.parse(last)) / ((leaseDurationSeconds * 1000) / 4);
  // Or its clock is behind ours. The next heartbeat tells which.
  const seemsLate = beatsUntil(Date.now()) > LATE_BEATS;

  for (let isFirst = true; ; isFirst = false) {
    signal.throwIfAborted();
    const answer = seemsLate ? 'none' : await askKubelet(pod, client, signal);
    if (answer !== 'none') return answer === 'knows the pod' && isFirst ? 'steady' : 'has been away';
    // In some clusters the API server never reaches a kubelet.
    const beats = beatsUntil(Date.parse((await readLease(pod, client, signal))?.renewTime ?? last));
    if (beats !== 0) return beats > EARLY_BEATS && beats < LATE_BEATS ? 'steady' : 'has been away';
    await pause(POLL_MS, signal);
  }
}

/** Nothing where a role that somebody has written by hand, for an earlier release, does not allow it. */
async function readLease({ spec }: Pod, client: KubeClient, signal: AbortSignal): Promise<Lease['spec']> {
  try {
    return (
      await client.get(resources.leases, { namespace: 'kube-node-lease', name: spec?.nodeName ?? '' }, { signal })
    )?.spec;
  } catch (error) {
    if (isApiError(error, 403)) return undefined;
    throw error;
  }
}

/** A request for no lines of a log is the quickest way to hear from kubelet. */
async function askKubelet(
  { metadata, spec }: Pod,
  client: KubeClient,
  signal: AbortSignal,
): Promise<'knows the pod' | 'is starting' | 'none'> {
  const inTime = AbortSignal.any([signal, AbortSignal.timeout(KUBELET_TIMEOUT_MS)]);
  try {
    await client.logs(metadata, { container: spec?.containers[0]?.name, tailLines: 0, signal: inTime });
    return 'knows the pod';
  } catch (error) {
    return isApiError(error, 404) ? 'is starting' : 'none';
  }
}
