import type { Container, ContainerStatus, Node, Pod } from '@configmapset/kube';
import { ENV } from '@configmapset/protocol';
import { agentsOf } from '../agents.ts';
import { ownerOf } from '../pod.ts';

// The controller caches every pod and node of the cluster, so it keeps only what the planner reads.

const READ_ENV: readonly string[] = [ENV.set, ENV.mode, ENV.port, ENV.firstRevision];

export function trimPod(pod: Pod): Pod {
  const { name, namespace, uid, resourceVersion, labels, creationTimestamp, deletionTimestamp } = pod.metadata;
  const owner = ownerOf(pod);
  const { spec, status } = pod;
  const uninjected: Pod = {
    metadata: {
      name,
      namespace,
      uid,
      resourceVersion,
      labels,
      creationTimestamp,
      deletionTimestamp,
      ownerReferences: owner && [owner],
    },
    spec: { restartPolicy: spec?.restartPolicy, containers: [] },
    status: {
      phase: status?.phase,
      conditions: status?.conditions
        ?.filter(({ type }) => type === 'Ready')
        .map(({ type, status: holds, lastTransitionTime }) => ({ type, status: holds, lastTransitionTime })),
    },
  };
  if (!spec || agentsOf(spec).size === 0) return uninjected;

  const annotations = Object.entries(pod.metadata.annotations ?? {}).filter(([key]) => key.includes('kruise.io/'));
  return {
    metadata: {
      ...uninjected.metadata,
      annotations: Object.fromEntries(annotations),
      finalizers: pod.metadata.finalizers,
      deletionGracePeriodSeconds: pod.metadata.deletionGracePeriodSeconds,
    },
    spec: {
      restartPolicy: spec.restartPolicy,
      nodeName: spec.nodeName,
      shareProcessNamespace: spec.shareProcessNamespace || spec.hostPID,
      initContainers: spec.initContainers?.map(trimContainer),
      containers: spec.containers.map(trimContainer),
    },
    status: {
      ...uninjected.status,
      podIP: status?.podIP,
      startTime: status?.startTime,
      initContainerStatuses: status?.initContainerStatuses?.map(trimStatus),
      containerStatuses: status?.containerStatuses?.map(trimStatus),
    },
  };
}

function trimContainer({
  name,
  image,
  restartPolicy,
  env,
  ports,
  volumeMounts,
  readinessProbe,
  livenessProbe,
  startupProbe,
}: Container): Container {
  const timing = (probe: Container['livenessProbe']): Container['livenessProbe'] =>
    probe && {
      initialDelaySeconds: probe.initialDelaySeconds,
      periodSeconds: probe.periodSeconds,
      timeoutSeconds: probe.timeoutSeconds,
      failureThreshold: probe.failureThreshold,
    };
  const kept = env?.filter((variable) => READ_ENV.includes(variable.name));
  if (kept?.some((variable) => variable.name === ENV.set)) return { name, env: kept };
  return {
    name,
    image,
    restartPolicy,
    ports: ports?.filter((port) => port.name),
    volumeMounts: volumeMounts?.filter((mount) => mount.name.startsWith('cms-')),
    readinessProbe: timing(readinessProbe),
    livenessProbe: timing(livenessProbe),
    startupProbe: timing(startupProbe),
  };
}

function trimStatus({
  name,
  ready,
  restartCount,
  containerID,
  imageID,
  state,
  lastState,
}: ContainerStatus): ContainerStatus {
  const trimState = ({ running, waiting, terminated }: ContainerStatus['state'] = {}): ContainerStatus['state'] => ({
    running,
    waiting: waiting && { reason: waiting.reason },
    terminated: terminated && {
      exitCode: terminated.exitCode,
      startedAt: terminated.startedAt,
      finishedAt: terminated.finishedAt,
    },
  });
  const last = lastState?.terminated && trimState(lastState);
  return { name, ready, restartCount, containerID, image: '', imageID, state: trimState(state), lastState: last };
}

export function trimNode({ metadata: { name, resourceVersion }, status }: Node): Node {
  const conditions = status?.conditions
    ?.filter(({ type }) => type === 'Ready')
    .map(({ type, status: holds, lastTransitionTime }) => ({ type, status: holds, lastTransitionTime }));
  return { metadata: { name, resourceVersion }, status: { conditions, nodeInfo: status?.nodeInfo } };
}
