import { EFFECT_DEFAULTS } from '@configmapset/api';
import type { Container } from '@configmapset/kube';
import type { Effect } from '@configmapset/protocol';
import { isPinned, provenDigest } from '../../image.ts';
import { isNativeSidecar, runsOnce } from '../../managed-pod/containers.ts';
import type { ManagedPod } from '../../managed-pod/managed-pod.ts';
import type { RestartMethod } from '../../managed-pod/record.ts';
import { ownerOf, startedAt, statusOf } from '../../pod.ts';
import type { PlanContext } from '../context/context.ts';
import type { Cause } from '../context/observation.ts';

/** How an effect is brought about on one pod, or why it cannot be. */
export type UpdateMethod =
  | { kind: 'Reload' }
  | { kind: 'Restart'; by: RestartMethod }
  | { kind: 'Replace'; because?: string }
  | ({ kind: 'Impossible' } & Cause);

/** The named containers that can be restarted in place: all but init containers that run once. */
export function restartableContainers({ named, object }: ManagedPod): Container[] {
  return named.filter((container) => !runsOnce(container, object));
}

export function digestOf({ object }: ManagedPod, container: Container): string | undefined {
  return provenDigest(container.image ?? '', statusOf(object, container.name)?.imageID ?? '');
}

/** @param whyRecreate where the set asks for less */
export function methodOf(pod: ManagedPod, effect: Effect, context: PlanContext, whyRecreate?: string): UpdateMethod {
  const { type } = context.set.spec.effectPolicy;
  const wanted = wantedMethod(context);
  const mustStay = type === 'ReStart' && wanted !== 'Auto' && !context.adoption && whyRecreate;
  if (effect.type === 'Recreate')
    return mustStay ? cannotRestart(pod, wanted, mustStay) : replacement(pod, whyRecreate);
  const containers = restartableContainers(pod);
  if (effect.type !== 'ReStart' || containers.length === 0) return { kind: 'Reload' };

  const started = containers.filter(({ name }) => startedAt(statusOf(pod.object, name)) !== undefined);
  const obstacles: string[] = [];
  for (const by of ['Image', 'ContainerRecreateRequest'] as const) {
    if (wanted !== 'Auto' && wanted !== by) continue;
    const obstacle = (by === 'Image' ? imageObstacle : recreateObstacle)(pod, started, context);
    if (!obstacle) return { kind: 'Restart', by };
    obstacles.push(obstacle);
  }
  const because = obstacles.join(', and ');
  return wanted === 'Auto' ? replacement(pod, because) : cannotRestart(pod, wanted, because);
}

function cannotRestart(pod: ManagedPod, wanted: string, because: string): UpdateMethod {
  return {
    kind: 'Impossible',
    reason: 'CannotRestart',
    message: `pod ${pod.name} cannot be restarted by ${wanted}: ${because}. Set effectPolicy.restart.method to Auto`,
  };
}

function wantedMethod({ set }: PlanContext): RestartMethod | 'Auto' {
  return set.spec.effectPolicy.restart?.method ?? EFFECT_DEFAULTS.method;
}

function replacement(pod: ManagedPod, because?: string): UpdateMethod {
  if (ownerOf(pod.object)) return { kind: 'Replace', because };
  const why = because ? `cannot be restarted in place (${because})` : 'is to be evicted';
  return {
    kind: 'Impossible',
    reason: 'PodHasNoOwner',
    message: `pod ${pod.name} ${why}, but has no owner that would replace it. Create it again yourself, or choose another effect`,
  };
}

function imageObstacle(pod: ManagedPod, containers: Container[], context: PlanContext): string | undefined {
  const unproven = containers.find((container) => !digestOf(pod, container));
  if (unproven) return `the image of container ${unproven.name} has no digest in its own repository`;
  const node = context.node(pod.object.spec?.nodeName ?? '')?.status?.nodeInfo;
  // A policy on signatures or digests knows only the image's index, and will go on refusing any other digest.
  const mayBeOfOneArchitecture =
    node?.containerRuntimeVersion?.startsWith('cri-o:') && containers.some(({ image = '' }) => !isPinned(image));
  if (mayBeOfOneArchitecture && wantedMethod(context) === 'Auto' && context.refusedImages?.has(pod.uid))
    return 'a policy has refused the digest that CRI-O reports, which may be that of one architecture';
  const sidecar = containers.find((container) => isNativeSidecar(container, pod.object));
  if (!sidecar) return undefined;
  const minor = Number(/^v1\.(\d+)/.exec(node?.kubeletVersion ?? '')?.[1]);
  return minor >= 32
    ? undefined
    : `a kubelet before 1.32 does not restart the native sidecar ${sidecar.name} for a new image`;
}

function recreateObstacle(pod: ManagedPod, containers: Container[], context: PlanContext): string | undefined {
  if (!context.canRecreateContainers) return "OpenKruise's ContainerRecreateRequest is not installed";
  // A request only stops the container, and leaves it to kubelet to start it again.
  const stopping = containers.find(({ restartPolicy = 'Always' }) => restartPolicy !== 'Always');
  if (stopping) return `container ${stopping.name} has restartPolicy: ${stopping.restartPolicy}, and may stay stopped`;
  const sidecar = containers.find((container) => isNativeSidecar(container, pod.object));
  return sidecar && `a ContainerRecreateRequest cannot restart the native sidecar ${sidecar.name}`;
}
