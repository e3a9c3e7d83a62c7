import { defaultSidecarName, PREFLIGHT_LABEL } from '@configmapset/api';
import { type Deployment, type Pod, type Resource, resources, type StatefulSet } from '@configmapset/kube';
import { containerPid } from '../../cluster/index.ts';
import { isReady } from '../../support/pods.ts';
import { fleet, workloadNames } from '../fleet.ts';
import { stateOf } from '../pod-state.ts';
import { MISSED, pick, retryUntilDone, type FaultContext } from './context.ts';

/**
 * Only one that kubelet will restart within seconds. Its pod is unready until then, so it must not be one of the
 * last that serve.
 */
export function killAgent({ ns, trace }: FaultContext, roll: number): Promise<unknown> {
  let tries = 0;
  return retryUntilDone(async () => {
    const pods = await ns.pods('app');
    const candidates = pods.filter((pod) => {
      const { app } = stateOf(pod);
      const agent = pod.status?.initContainerStatuses?.find(({ name }) => name === defaultSidecarName(app));
      const others = pods.filter((each) => each !== pod && isReady(each) && stateOf(each).app === app);
      return agent?.state?.running && agent.restartCount < 2 && others.length >= 2;
    });
    if (candidates.length === 0) return MISSED;
    // The first choice may be on a node that is stopped.
    const pod = tries++ === 0 ? victim(candidates, roll) : pick(candidates, roll + tries);
    const { uid, app } = stateOf(pod);
    const pid = await containerPid(pod, defaultSidecarName(app));
    return trace.disturb({ kind: 'agent', uid }, async () => process.kill(pid, 'SIGKILL'));
  });
}

export function deletePod({ ns, trace }: FaultContext, roll: number): Promise<unknown> {
  return retryUntilDone(async () => {
    const pods = await ns.pods('app');
    const { uid, name } = stateOf(roll % 2 === 0 ? victim(pods, roll >> 1) : pick(pods, roll >> 1));
    return trace.disturb({ kind: 'deletion', uid }, () => ns.delete(resources.pods, name));
  });
}

export function deletePreflight({ ns, signal }: FaultContext, roll: number): Promise<unknown> {
  const giveUpAt = performance.now() + 30_000;
  return retryUntilDone(async () => {
    const running = (await ns.pods(PREFLIGHT_LABEL)).filter(({ status }) => status?.phase !== 'Failed');
    if (running.length > 0) return ns.delete(resources.pods, pick(running, roll).metadata.name);
    return (signal.aborted || performance.now() > giveUpAt) && MISSED;
  });
}

/** Through the subresource that an autoscaler uses. */
export function autoscale({ client, ns, trace }: FaultContext, roll: number): Promise<unknown> {
  const app = pick(
    fleet.filter(({ kind }) => kind !== 'DaemonSet'),
    roll,
  );
  const resource: Resource<Deployment | StatefulSet> =
    app.kind === 'Deployment' ? resources.deployments : resources.statefulSets;
  const name = pick(workloadNames(app), roll >> 4);
  return trace.disturb({ kind: 'scaling', app: app.name }, () =>
    retryUntilDone(async () => {
      const { spec } = await ns.get(resource, name);
      const sizes = [-1, 0, 1].map((more) => app.replicas + more).filter((size) => size > 0 && size !== spec?.replicas);
      const patch = { spec: { replicas: pick(sizes, roll >> 8) } };
      return client.patch(resource, { namespace: ns.name, name }, patch, { subresource: 'scale' });
    }),
  );
}

/** A pod in the middle of a move, if there is one. */
function victim(pods: readonly Pod[], roll: number): Pod {
  const moving = pods.filter((pod) => {
    const { target, confirmed } = stateOf(pod);
    return target && (target.hold || (!confirmed && pod.status?.phase === 'Running'));
  });
  return pick(moving.length > 0 ? moving : pods, roll);
}
