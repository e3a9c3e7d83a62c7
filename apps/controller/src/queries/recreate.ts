import { pause } from '@configmapset/kube';
import { containerRecreateRequests, type ContainerRecreateRequest } from '../cluster/kruise.ts';
import type { Context } from '../context.ts';
import type { Poll, QueryOf } from './poll.ts';

const POLL_MS = 1000;
/** A request that hangs would block every later one for the pod. */
const DEADLINE_SECONDS = 600;
const KEEP_SECONDS = 1800;

/**
 * Files a ContainerRecreateRequest, and reports if it fails; the pod's own status shows success. Its name follows
 * from the restart, so a new leader finds it and files no second one.
 */
export async function recreateContainers(
  { pod, name, containers }: QueryOf<'recreate'>,
  { report, signal }: Poll,
  { client }: Context,
): Promise<void> {
  const { namespace, name: podName, uid = '' } = pod.metadata;
  const read = (): Promise<ContainerRecreateRequest | undefined> =>
    client.get(containerRecreateRequests, { namespace, name }, { signal });
  let request: ContainerRecreateRequest | undefined =
    (await read()) ??
    (await client.create(containerRecreateRequests, {
      metadata: { namespace, name, ownerReferences: [{ apiVersion: 'v1', kind: 'Pod', name: podName, uid }] },
      spec: {
        podName,
        containers: containers.map((container) => ({ name: container })),
        strategy: { failurePolicy: 'Fail' },
        activeDeadlineSeconds: DEADLINE_SECONDS,
        ttlSecondsAfterFinished: KEEP_SECONDS,
      },
    }));
  while (request.status?.phase !== 'Completed') {
    await pause(POLL_MS, signal);
    request = await read();
    if (!request) throw new Error(`ContainerRecreateRequest ${name} was deleted`);
  }

  const { containerRecreateStates: states = [], message: overall } = request.status;
  for (const container of containers) {
    const state = states.find((each) => each.name === container);
    if (state?.phase === 'Succeeded') continue;
    const cause = state?.message || overall || 'it gives no cause';
    return report({
      kind: 'failed',
      message: `ContainerRecreateRequest ${name} did not restart ${container}: ${cause}`,
    });
  }
}
