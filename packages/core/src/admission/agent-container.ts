import { initContainerName, shortHash, sourceVolumeName, volumeNames, type ConfigMapSet } from '@configmapset/api';
import type { Container, PodSpec, PodTemplate } from '@configmapset/kube';
import {
  AWAIT_FILES_ARGUMENT,
  encodeDelivery,
  ENV,
  sourcePath,
  viewPath,
  type AgentMode,
  type Delivery,
} from '@configmapset/protocol';
import { allContainers, envValue } from '../pod.ts';
import type { Identity } from './agent-identity.ts';
import type { Settings } from './settings.ts';
import { cleanPath } from './syntax.ts';

const CONFIG_PATH = '/var/run/configmapset/revisions';
const SHARE_PATH = '/var/run/configmapset/files';
const STATE_PATH = '/var/run/configmapset/state';
const TOKEN_PATH = '/var/run/secrets/kubernetes.io/serviceaccount';
const IMAGE_USER = 65532;
/** Below the node ports and the ephemeral ports, which matters to a pod on the host's network. */
const PORTS = { first: 20_000, count: 10_000, perGeneration: 7 };

/**
 * Fills in what a set leaves open. The result passes every Pod Security level that the pod does, unless the set says
 * otherwise.
 */
export function withDefaults(
  given: Container,
  { metadata, spec: pod }: PodTemplate & { spec: PodSpec },
  identity: Identity,
  { agent }: Settings,
): Container {
  const runAsUser =
    given.securityContext?.runAsUser ??
    identity.runAsUser ??
    (pod.securityContext?.runAsUser === 0 ? IMAGE_USER : undefined);
  const image = given.image
    ? {}
    : { image: agent.image, imagePullPolicy: given.imagePullPolicy ?? agent.imagePullPolicy };
  return structuredClone({
    ...given,
    ...image,
    securityContext: {
      allowPrivilegeEscalation: given.securityContext?.privileged ?? false,
      capabilities: { drop: ['ALL'] },
      readOnlyRootFilesystem: true,
      runAsNonRoot: runAsUser !== 0,
      // OpenShift's `anyuid` refuses any profile. Under a constraint that allows one, the pod has one.
      ...((!isUnderScc(metadata) || hasSeccompProfile(pod)) && { seccompProfile: { type: 'RuntimeDefault' } }),
      ...identity,
      ...given.securityContext,
      runAsUser,
    },
  });
}

/** OpenShift names the pod's security context constraint before any webhook runs. */
export function isUnderScc(metadata: PodTemplate['metadata']): boolean {
  return metadata?.annotations?.['openshift.io/scc'] !== undefined;
}

function hasSeccompProfile(pod: PodSpec): boolean {
  return [pod, ...pod.containers].some(({ securityContext }) => securityContext?.seccompProfile);
}

/**
 * The first port from the one that the set's name gives that neither the pod declares nor a hook calls. On the host's
 * network it is the node's, so pods that may meet there get different ones: a DaemonSet's by their generation, and others by chance.
 */
export function freePort(
  { metadata, spec }: ConfigMapSet,
  { metadata: own, spec: pod }: PodTemplate,
  nonce: string,
): number {
  const generation = Number(own?.labels?.['pod-template-generation']);
  const offset = pod?.hostNetwork ? generation * PORTS.perGeneration || Number.parseInt(shortHash(nonce), 16) : 0;
  const { postHook, verify } = spec.effectPolicy;
  const taken = new Set([
    ...allContainers(pod).flatMap(({ ports = [] }) => ports.map(({ containerPort }) => containerPort)),
    ...allContainers(pod).map((container) => Number(envValue(container, ENV.port))),
    ...[...(postHook?.httpGet ?? []), ...(postHook?.tcpSocket ?? []), verify?.httpGet].map((call) => call?.port),
  ]);
  let port = PORTS.first + ((Number.parseInt(shortHash(metadata.name), 16) + offset) % PORTS.count);
  while (taken.has(port)) port++;
  return port;
}

/** Gives a container the agent's environment and mounts. It changes nothing that is right already. */
export function configureAgent(container: Container, mode: AgentMode, set: string, port: number): void {
  setEnv(container, ENV.mode, mode);
  setEnv(container, ENV.set, set);
  setEnv(container, ENV.port, String(port));
  setEnv(container, ENV.configPath, CONFIG_PATH);
  setEnv(container, ENV.sharePath, SHARE_PATH);
  for (const [name, fieldPath] of [
    [ENV.podUID, 'metadata.uid'],
    [ENV.podIP, 'status.podIP'],
  ] as const) {
    if (!container.env?.some((variable) => variable.name === name))
      container.env?.push({ name, valueFrom: { fieldRef: { apiVersion: 'v1', fieldPath } } });
  }
  const hasState = envValue(container, ENV.delivery) === undefined;
  if (hasState) setEnv(container, ENV.statePath, STATE_PATH);

  const { revisions, files, state, noToken } = volumeNames(set);
  const mounts = [
    { name: revisions, mountPath: CONFIG_PATH, readOnly: true },
    { name: files, mountPath: SHARE_PATH },
    ...(hasState ? [{ name: state, mountPath: STATE_PATH }] : []),
    // Kubernetes mounts no token where something else is mounted already.
    { name: noToken, mountPath: TOKEN_PATH, readOnly: true },
  ];
  const present = (container.volumeMounts ??= []);
  for (const mount of mounts) {
    const index = present.findIndex(({ mountPath }) => cleanPath(mountPath) === mount.mountPath);
    if (index < 0) present.push(mount);
    else if (present[index]?.name !== mount.name) present[index] = mount;
  }
}

/** Gives an adopted pod's agent its delivery, the sources to read and the views to write. */
export function connectDelivery(container: Container, set: string, delivery: Delivery): void {
  setEnv(container, ENV.delivery, encodeDelivery(delivery));
  (container.volumeMounts ??= []).push(
    ...delivery.sources.flatMap(({ via }, index) =>
      via === 'Copy'
        ? []
        : { name: sourceVolumeName(set, index), mountPath: sourcePath(SHARE_PATH, index), readOnly: true },
    ),
    ...delivery.views.map(({ volume }) => ({ name: volume, mountPath: viewPath(SHARE_PATH, volume) })),
  );
}

/** Declares the sidecar's port and probes. There is no startup probe: a mesh that rewrites probes would deadlock on it. */
export function expose(sidecar: Container, { metadata, spec }: ConfigMapSet, port: number): void {
  const set = metadata.name;
  const ports = (sidecar.ports ??= []);
  if (ports.some(({ name }) => name === portName(set))) return;
  if (!ports.some(({ containerPort }) => containerPort === port))
    ports.push({ name: portName(set), containerPort: port, protocol: 'TCP' });

  // The pod's readiness is how a hold works, so the handler is always ours. The timing may be the user's.
  const { exec: _exec, tcpSocket: _tcpSocket, grpc: _grpc, httpGet, ...timing } = sidecar.readinessProbe ?? {};
  const readyz = httpGet?.path === '/readyz' && httpGet.port === port ? httpGet : { path: '/readyz', port };
  // Either lets the agent stall for 10 s. A restart waits for the probe to fail, which one failure does a second sooner.
  const patience =
    spec.effectPolicy.type === 'ReStart' && timing.timeoutSeconds === undefined
      ? { timeoutSeconds: 10, failureThreshold: 1 }
      : { timeoutSeconds: 5, failureThreshold: 2 };
  sidecar.readinessProbe = { periodSeconds: 1, ...patience, ...timing, httpGet: readyz };
  sidecar.livenessProbe ??= {
    httpGet: { path: '/healthz', port },
    periodSeconds: 20,
    timeoutSeconds: 10,
    failureThreshold: 6,
  };
}

/** kubelet starts the containers after a native sidecar only once its postStart hook has returned. */
export function holdAppUntilFiles(sidecar: Container): void {
  sidecar.lifecycle = { postStart: { exec: { command: ['node', '/app/main.js', AWAIT_FILES_ARGUMENT] } } };
}

function portName(set: string): string {
  return `cms-${shortHash(set, 6)}`;
}

/** The same program as the same user, so that the sidecar can replace what this one has written. */
export function runOnceTwin(sidecar: Container): Container {
  const twin = { ...structuredClone(sidecar), name: initContainerName(sidecar.name) };
  for (const field of [
    'restartPolicy',
    'ports',
    'readinessProbe',
    'livenessProbe',
    'startupProbe',
    'lifecycle',
    'resizePolicy',
  ] as const) {
    delete twin[field];
  }
  return twin;
}

export function setEnv(container: Container, name: string, value: string): void {
  const env = (container.env ??= []);
  const index = env.findIndex((variable) => variable.name === name);
  if (index < 0) env.push({ name, value });
  else if ((env[index]?.value ?? '') !== value) env[index] = { name, value };
}
