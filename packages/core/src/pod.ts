import type { Container, ContainerStatus, OwnerReference, Pod, PodSpec } from '@configmapset/kube';

/** Why a container waits where nothing is wrong. */
export const STARTING_REASONS: readonly string[] = ['PodInitializing', 'ContainerCreating'];

export function allContainers(spec: PodSpec | undefined): Container[] {
  return [...(spec?.initContainers ?? []), ...(spec?.containers ?? [])];
}

export function envValue(container: Container, name: string): string | undefined {
  return container.env?.find((variable) => variable.name === name)?.value;
}

export function statusOf(pod: Pod, container: string | undefined): ContainerStatus | undefined {
  const isIt = (status: ContainerStatus): boolean => status.name === container;
  return pod.status?.containerStatuses?.find(isIt) ?? pod.status?.initContainerStatuses?.find(isIt);
}

/** When the container's newest instance started, by the node's clock and rounded down to a second. */
export function startedAt(status: ContainerStatus | undefined): number | undefined {
  const time = (status?.state?.running ?? status?.state?.terminated ?? status?.lastState?.terminated)?.startedAt;
  return time ? Date.parse(time) : undefined;
}

export function hasFinished(pod: Pod): boolean {
  return pod.status?.phase === 'Succeeded' || pod.status?.phase === 'Failed';
}

export function isLive(pod: Pod): boolean {
  return pod.metadata.deletionTimestamp === undefined && !hasFinished(pod);
}

export function runsToCompletion(spec: Pod['spec']): boolean {
  return spec?.restartPolicy === 'Never' || spec?.restartPolicy === 'OnFailure';
}

export function ownerOf(object: { metadata: { ownerReferences?: OwnerReference[] } }): OwnerReference | undefined {
  return object.metadata.ownerReferences?.find((owner) => owner.controller);
}

/** "pod a", "pods a, b", "pods a, b, c and 4 more". */
export function listNames(names: readonly string[], shown = 3): string {
  const more = names.length > shown ? ` and ${names.length - shown} more` : '';
  return `${names.length === 1 ? 'pod' : 'pods'} ${names.toSorted().slice(0, shown).join(', ')}${more}`;
}
