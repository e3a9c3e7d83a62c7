// Makes a pod that runs like the workload's own, and that can neither be reached nor write to their data.
import {
  AUTO_ANNOTATION,
  ENABLED_ANNOTATION,
  INCOMPLETE_ANNOTATION,
  PREFLIGHT_LABEL,
  TEMPLATE_ANNOTATION,
} from '@configmapset/api';
import type { Container, Metadata, Pod, PodSpec, PodTemplate, StatefulSet, Volume } from '@configmapset/kube';
import { parseFieldPath } from '../admission/mount-rules.ts';
import { isAgent } from '../agents.ts';
import { isRespelt } from '../image.ts';
import { isNativeSidecar } from '../managed-pod/containers.ts';
import { allContainers } from '../pod.ts';
import type { WorkloadObject } from '../workloads/workload.ts';
import type { Check } from './check.ts';

/** Beyond its own time-out, for images and init containers. kubelet ends a pod then that nobody is left to delete. */
const START_ALLOWANCE_SECONDS = 900;
const OPT_IN_ANNOTATIONS = [AUTO_ANNOTATION, ENABLED_ANNOTATION, INCOMPLETE_ANNOTATION, TEMPLATE_ANNOTATION];
/** Calico's, Kube-OVN's and Multus's ways to claim an address or a second network. */
const FIXED_ADDRESS =
  /^(cni\.projectcalico\.org\/(ipAddrs|floatingIPs|hwAddr)|ovn\.kubernetes\.io\/(ip|mac)_|k8s\.v1\.cni\.cncf\.io\/network)/;
/** Where a host path without a type is a file, going by where it is mounted. */
const HOST_FILE = /\/(localtime|timezone|machine-id|[^/]+\.(sock|lock|conf|crt|pem))$/;

/**
 * A copy to work on, for a pod that runs once. A live pod loses its agents.
 * @param architecture of a live pod's node
 */
export function templateOfWorkload(object: WorkloadObject | Pod, architecture?: string): PodTemplate {
  const template = structuredClone(object.spec && 'template' in object.spec ? object.spec.template : (object as Pod));
  const spec = (template.spec ??= { containers: [] });
  const claims = (object as StatefulSet).spec?.volumeClaimTemplates?.map(({ metadata }) => metadata?.name ?? '') ?? [];
  spec.volumes = [
    ...(spec.volumes ?? []).filter(({ name }) => !claims.includes(name)),
    ...claims.map((name) => ({ name, emptyDir: {} })),
  ];
  spec.initContainers &&= spec.initContainers.filter((container) => !isAgent(container));
  spec.containers = spec.containers.filter((container) => !isAgent(container));
  spec.restartPolicy = 'Never';
  // A container's own policy would override the pod's, and hide an exit behind a restart.
  for (const container of allContainers(spec)) {
    if (isNativeSidecar(container, { spec })) continue;
    delete container.restartPolicy;
    delete container.restartPolicyRules;
  }
  if (architecture && allContainers(spec).some(({ image = '' }) => isRespelt(image))) {
    spec.nodeSelector = { ...spec.nodeSelector, 'kubernetes.io/arch': architecture };
  }
  const { labels, annotations } = template.metadata ?? {};
  return { metadata: { labels, annotations }, spec };
}

/** @param template from {@link templateOfWorkload}, with its revisions */
export function preflightPodOf(template: PodTemplate, check: Check, identity: Metadata): Pod {
  const { metadata = {}, spec = { containers: [] } } = structuredClone(template);
  for (const container of allContainers(spec)) isolate(container, spec, metadata.labels);
  if (check.run) runOnly(spec, check.run);
  const annotations = Object.entries(metadata.annotations ?? {}).filter(([key]) => suits(key, spec));
  return {
    metadata: {
      ...identity,
      labels: { ...check.labels, ...identity.labels },
      annotations: { ...Object.fromEntries(annotations), ...identity.annotations },
    },
    spec: {
      ...spec,
      volumes: spec.volumes?.map((volume) => (holdsNoData(volume) ? volume : { name: volume.name, emptyDir: {} })),
      // Never Ready, so that a Service that selects it by `labels` sends it nothing, unless that publishes unready pods.
      readinessGates: [{ conditionType: PREFLIGHT_LABEL }],
      activeDeadlineSeconds: check.timeoutSeconds + START_ALLOWANCE_SECONDS,
      terminationGracePeriodSeconds: 1,
      // Rules about the workload's other pods could leave it no node, and it must preempt nobody.
      affinity: spec.affinity?.nodeAffinity && { nodeAffinity: spec.affinity.nodeAffinity },
      ...unset('topologySpreadConstraints', 'priorityClassName', 'priority', 'preemptionPolicy'),
      ...unset('hostNetwork', 'hostname', 'subdomain', 'setHostnameAsFQDN'),
      ...unset('nodeName', 'schedulingGates', 'ephemeralContainers', 'overhead'),
    },
  };
}

function suits(annotation: string, pod: PodSpec): boolean {
  const container = /^container\.(?:apparmor|seccomp)\.security\.[a-z]+\.kubernetes\.io\/(.+)$/.exec(annotation)?.[1];
  if (container) return allContainers(pod).some(({ name }) => name === container);
  return !OPT_IN_ANNOTATIONS.includes(annotation) && !FIXED_ADDRESS.test(annotation);
}

function unset(...fields: (keyof PodSpec)[]): Partial<PodSpec> {
  return Object.fromEntries(fields.map((field) => [field, undefined]));
}

function holdsNoData({ configMap, secret, projected, downwardAPI, emptyDir, image, csi }: Volume): boolean {
  return Boolean(configMap ?? secret ?? projected ?? downwardAPI ?? emptyDir ?? image ?? csi?.readOnly);
}

function isolate(
  container: Container,
  { volumes = [], hostNetwork }: PodSpec,
  labels: Record<string, string> = {},
): void {
  // A folder cannot stand in for a file, a socket or a device.
  const isFolder = ({ name, mountPath }: { name: string; mountPath: string }): boolean => {
    const { hostPath } = volumes.find((volume) => volume.name === name) ?? {};
    return !hostPath || (hostPath.type ? hostPath.type.startsWith('Directory') : !HOST_FILE.test(mountPath));
  };
  // On the host's network, such an address is the serving pod's.
  const { readinessProbe, livenessProbe, startupProbe, lifecycle } = container;
  for (const handler of hostNetwork ? [readinessProbe, livenessProbe, startupProbe, lifecycle?.postStart] : []) {
    delete handler?.httpGet?.host;
    delete handler?.tcpSocket?.host;
  }
  container.volumeMounts &&= container.volumeMounts
    .filter(isFolder)
    .map(({ mountPropagation: _propagation, ...mount }) => mount);
  container.ports &&= container.ports.map(({ hostPort: _port, hostIP: _address, ...port }) => port);
  container.env &&= container.env.map((variable) => {
    const field = parseFieldPath(variable.valueFrom?.fieldRef?.fieldPath ?? '');
    return field?.map === 'labels' ? { name: variable.name, value: labels[field.key] ?? '' } : variable;
  });
  // Such a hook may hand over a role, or take the app out of a registry.
  delete container.lifecycle?.preStop;
  delete container.volumeDevices;
  delete container.terminationMessagePolicy;
}

/** Init containers stay, since they may render the config. */
function runOnly(pod: PodSpec, { container: name, command, viaEntryPoint }: NonNullable<Check['run']>): void {
  const chosen = allContainers(pod).find((container) => container.name === name);
  if (!chosen) return;
  const { lifecycle: _lifecycle, restartPolicy: _policy, ...container } = chosen;
  const probes = { readinessProbe: undefined, livenessProbe: undefined, startupProbe: undefined };
  const at = pod.initContainers?.indexOf(chosen) ?? -1;
  if (at >= 0) pod.initContainers = pod.initContainers?.slice(0, at);
  pod.containers = [
    {
      ...container,
      ...probes,
      command: viaEntryPoint ? undefined : command,
      args: viaEntryPoint ? command : undefined,
    },
  ];
}
