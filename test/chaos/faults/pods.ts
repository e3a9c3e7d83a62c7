import { defaultSidecarName } from '@configmapset/api';
import { type Pod, resources } from '@configmapset/kube';
import { containerPid } from '../../cluster/index.ts';
import { restartCount } from '../../support/pods.ts';
import { APP } from '../app.ts';
import { stateOf } from '../pod-history.ts';
import { retryUntilDone, pick, type FaultContext } from './context.ts';

const AGENT = defaultSidecarName(APP);

/** Only one that kubelet will restart within seconds. */
export function killAgent({ ns, referee }: FaultContext, roll: number): Promise<void> {
  return retryUntilDone(async () => {
    const running = (await ns.pods()).filter(({ status }) => status?.phase === 'Running');
    const pod = victim(
      running.filter((each) => restartCount(each, AGENT) < 2),
      roll,
    );
    process.kill(await containerPid(pod, AGENT), 'SIGKILL');
    referee.expectDisruption(pod.metadata.uid)();
  });
}

export function deletePod({ ns }: FaultContext, roll: number): Promise<unknown> {
  return retryUntilDone(async () => ns.delete(resources.pods, victim(await ns.pods(), roll).metadata.name));
}

export function scalePods({ ns, pods }: FaultContext, roll: number): Promise<unknown> {
  return retryUntilDone(async () => {
    const { spec } = await ns.get(resources.deployments, APP);
    const sizes = [-2, -1, 0, 1, 2].map((more) => pods + more).filter((size) => size !== spec?.replicas);
    return ns.patch(resources.deployments, APP, { spec: { replicas: pick(sizes, roll) } });
  });
}

/** A pod in the middle of a move, if there is one. */
function victim(pods: readonly Pod[], roll: number): Pod {
  const moving = pods.filter((pod) => {
    const { target, confirmed } = stateOf(pod);
    return target.hold || (!confirmed && pod.status?.phase === 'Running');
  });
  return pick(moving.length > 0 ? moving : pods, roll);
}
