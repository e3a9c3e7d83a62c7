import { isApiError, type KubeClient, type Lease, pause, type Pod, resources } from '@configmapset/kube';
import type { Context } from '../context.ts';
import type { Poll, QueryOf } from './poll.ts';

const KUBELET_TIMEOUT_MS = 3000;
const POLL_MS = 500;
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
  while (!signal.aborted) {
    if (!(await hasBeenInTouch(pod, client, signal))) await pause(failureWindowMs + RESEND_MS, signal);
    // If we could not reach the API server, then neither could kubelet.
    else if (caches.pods.steadyMs < RESEND_MS) await pause(RESEND_MS - caches.pods.steadyMs, signal);
    else return report({ kind: 'agreed' });
  }
}

/** Waits for a sign of life. False where the node has been away before it. */
async function hasBeenInTouch(pod: Pod, client: KubeClient, signal: AbortSignal): Promise<boolean> {
  const ref = { namespace: 'kube-node-lease', name: pod.spec?.nodeName ?? '' };
  const readLease = async (): Promise<Lease['spec']> => (await client.get(resources.leases, ref, { signal }))?.spec;
  const { renewTime: last, leaseDurationSeconds = 40 } = (await readLease()) ?? {};
  // A virtual node may keep no Lease, and then has no heartbeat to wait for.
  if (!last) return true;

  for (let isFirst = true; !signal.aborted; isFirst = false) {
    const answer = await askKubelet(pod, client, signal);
    if (answer !== 'none') return answer === 'knows the pod' && isFirst;
    // In some clusters the API server never reaches a kubelet. The next heartbeat decides, by the node's own clock.
    const next = (await readLease())?.renewTime ?? last;
    // kubelet beats four times in the Lease's duration. It is late after an outage, and early after a restart.
    const beats = (Date.parse(next) - Date.parse(last)) / ((leaseDurationSeconds * 1000) / 4);
    if (beats !== 0) return beats > 0.95 && beats < 1.5;
    await pause(POLL_MS, signal);
  }
  return false;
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
