import { AUTO_ANNOTATION, isCanaryGate, TEMPLATE_ANNOTATION } from '@configmapset/api';
import type { Container, ContainerStatus, Node, Pod, Volume } from '@configmapset/kube';
import { ENV } from '@configmapset/protocol';
import { agentsOf } from '../agents.ts';
import { envValue, ownerOf } from '../pod.ts';
import { copiesOfPod } from '../workloads/references.ts';
import { splitId, type SourceId } from '../workloads/source-id.ts';

// The controller caches many pods and every node, so it keeps only what the planner reads.

const READ_ENV: readonly string[] = [ENV.set, ENV.mode, ENV.port, ENV.firstRevision];
/** The sidecar has the same, and one of each is enough. */
const READ_INIT_ENV: readonly string[] = [...READ_ENV, ENV.delivery, ENV.program, ENV.signalDoubt];

export function isInjectedOrAdopted({ metadata: { annotations = {} }, spec }: Pod): boolean {
  if (AUTO_ANNOTATION in annotations || TEMPLATE_ANNOTATION in annotations) return true;
  return agentsOf(spec).size > 0 || copiesOfPod(spec).length > 0;
}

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
  if (!spec || !isInjectedOrAdopted(pod)) return uninjected;

  const copies = copiesOfPod(spec);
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
      terminationGracePeriodSeconds: spec.terminationGracePeriodSeconds,
      shareProcessNamespace: spec.shareProcessNamespace || spec.hostPID,
      initContainers: spec.initContainers?.map(trimContainer),
      containers: spec.containers.map(trimContainer),
      ...(copies.length > 0 && { volumes: copies.map(volumeNaming) }),
      ...(spec.schedulingGates && { schedulingGates: spec.schedulingGates }),
      ...(spec.readinessGates && { readinessGates: spec.readinessGates }),
    },
    status: {
      ...uninjected.status,
      ...(spec.readinessGates && { conditions: gatedConditions(pod) }),
      podIP: status?.podIP,
      startTime: status?.startTime,
      initContainerStatuses: status?.initContainerStatuses?.map(trimStatus),
      containerStatuses: status?.containerStatuses?.map(trimStatus),
    },
  };
}

/** However the pod reads a copy, all that is kept is that it names it. */
function volumeNaming(copy: SourceId): Volume {
  const { kind, name } = splitId(copy);
  return kind === 'Secret' ? { name, secret: { secretName: name } } : { name, configMap: { name } };
}

function gatedConditions({ status }: Pod): NonNullable<Pod['status']>['conditions'] {
  return status?.conditions
    ?.filter(({ type }) => type === 'Ready' || type === 'ContainersReady' || isCanaryGate(type))
    .map(({ type, status: holds, reason, lastTransitionTime }) => ({
      type,
      status: holds,
      reason,
      lastTransitionTime,
    }));
}

function trimContainer(container: Container): Container {
  const { name, image, restartPolicy, env, ports, volumeMounts, readinessProbe, livenessProbe, startupProbe } =
    container;
  const timing = (probe: Container['livenessProbe']): Container['livenessProbe'] =>
    probe && {
      initialDelaySeconds: probe.initialDelaySeconds,
      periodSeconds: probe.periodSeconds,
      timeoutSeconds: probe.timeoutSeconds,
      failureThreshold: probe.failureThreshold,
    };
  const read = envValue(container, ENV.mode) === 'sidecar' ? READ_ENV : READ_INIT_ENV;
  const kept = env?.filter((variable) => read.includes(variable.name));
  if (kept?.some((variable) => variable.name === ENV.set)) return { name, env: kept };
  const sleep = container.lifecycle?.preStop?.sleep;
  return {
    name,
    image,
    restartPolicy,
    ...(sleep && { lifecycle: { preStop: { sleep } } }),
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
