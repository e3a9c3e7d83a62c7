import { type Lease, pause, resources } from '@configmapset/kube';
import type { Context } from '../context.ts';
import type { Poll, QueryOf } from './poll.ts';

const KUBELET_TIMEOUT_MS = 2000;
const POLL_MS = 500;

/**
 * Agrees if the pod's node is in touch with the API server, and fails if it has been out of touch and is back.
 * Kubernetes takes 40 s or more to notice a silent node, and shows its pods as Ready meanwhile.
 */
export async function askNode({ pod }: QueryOf<'node'>, { report, signal }: Poll, { client }: Context): Promise<void> {
  const { nodeName: name = '', containers = [] } = pod.spec ?? {};
  const readLease = async (): Promise<Lease['spec']> =>
    (await client.get(resources.leases, { namespace: 'kube-node-lease', name }, { signal }))?.spec;
  // A request for no lines of a log is the quickest way to hear from kubelet.
  const kubeletAnswers = (): Promise<boolean> => {
    const inTime = AbortSignal.any([signal, AbortSignal.timeout(KUBELET_TIMEOUT_MS)]);
    return client.logs(pod.metadata, { container: containers[0]?.name, tailLines: 0, signal: inTime }).then(
      () => true,
      () => false,
    );
  };

  const last = await readLease();
  // A virtual node may keep no Lease, and then has no heartbeat to wait for.
  if (!last?.renewTime || (await kubeletAnswers())) return report({ kind: 'agreed' });

  // In some clusters the API server never reaches a kubelet. The next heartbeat decides, by the node's own clock.
  for (await pause(POLL_MS, signal); !signal.aborted; await pause(POLL_MS, signal)) {
    const { renewTime = last.renewTime, leaseDurationSeconds = 40 } = (await readLease()) ?? {};
    if (renewTime === last.renewTime) continue;
    // kubelet renews it four times in its duration.
    const hasMissedOne = Date.parse(renewTime) - Date.parse(last.renewTime) > (leaseDurationSeconds * 1000 * 1.5) / 4;
    return report(hasMissedOne ? { kind: 'failed', message: `node ${name} was out of touch` } : { kind: 'agreed' });
  }
}
