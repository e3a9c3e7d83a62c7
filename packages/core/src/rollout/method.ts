import { EFFECT_DEFAULTS } from '@configmapset/api';
import type { Container } from '@configmapset/kube';
import type { Effect } from '@configmapset/protocol';
import { ownerOf, startedAt, statusOf } from '../pod.ts';
import { provenDigest } from './image.ts';
import type { Member } from './member.ts';
import type { Cause } from './observation.ts';
import type { RestartMethod } from './record.ts';
import type { Scene } from './scene.ts';

/** How an effect is brought about on one pod, or why it cannot be. */
export type Method = { kind: 'Hot' | RestartMethod } | { kind: 'Evict'; because?: string } | ({ kind: 'None' } & Cause);

/** The named containers that can be restarted in place: all but init containers that run once. */
export function restartable({ named, pod }: Member): Container[] {
  return named.filter((container) => container.restartPolicy === 'Always' || pod.spec?.containers.includes(container));
}

export function digestOf({ pod }: Member, container: Container): string | undefined {
  return provenDigest(container.image ?? '', statusOf(pod, container.name)?.imageID ?? '');
}

export function methodOf(member: Member, effect: Effect, scene: Scene): Method {
  if (effect.type === 'Recreate') return eviction(member);
  const containers = restartable(member);
  if (effect.type !== 'ReStart' || containers.length === 0) return { kind: 'Hot' };

  const started = containers.filter(({ name }) => startedAt(statusOf(member.pod, name)) !== undefined);
  const wanted = scene.set.spec.effectPolicy.restart?.method ?? EFFECT_DEFAULTS.method;
  const obstacles: string[] = [];
  for (const kind of ['Image', 'ContainerRecreateRequest'] as const) {
    if (wanted !== 'Auto' && wanted !== kind) continue;
    const obstacle = (kind === 'Image' ? imageObstacle : recreateObstacle)(member, started, scene);
    if (!obstacle) return { kind };
    obstacles.push(obstacle);
  }
  const because = obstacles.join(', and ');
  if (wanted === 'Auto') return eviction(member, because);
  return {
    kind: 'None',
    reason: 'CannotRestart',
    message: `pod ${member.name} cannot be restarted by ${wanted}: ${because}. Set effectPolicy.restart.method to Auto`,
  };
}

function eviction(member: Member, because?: string): Method {
  if (ownerOf(member.pod)) return { kind: 'Evict', because };
  const why = because ? `cannot be restarted in place (${because})` : 'is to be evicted';
  return {
    kind: 'None',
    reason: 'PodHasNoOwner',
    message: `pod ${member.name} ${why}, but has no owner that would replace it. Create it again yourself, or choose another effect`,
  };
}

function imageObstacle(member: Member, containers: Container[], scene: Scene): string | undefined {
  const unproven = containers.find((container) => !digestOf(member, container));
  if (unproven) return `the image of container ${unproven.name} has no digest in its own repository`;
  const sidecar = containers.find((container) => container.restartPolicy === 'Always');
  if (!sidecar) return undefined;
  const kubelet = scene.node(member.pod.spec?.nodeName ?? '')?.status?.nodeInfo?.kubeletVersion ?? '';
  const minor = Number(/^v1\.(\d+)/.exec(kubelet)?.[1]);
  return minor >= 32
    ? undefined
    : `a kubelet before 1.32 does not restart the native sidecar ${sidecar.name} for a new image`;
}

function recreateObstacle(_member: Member, containers: Container[], scene: Scene): string | undefined {
  if (!scene.canRecreateContainers) return "OpenKruise's ContainerRecreateRequest is not installed";
  const sidecar = containers.find((container) => container.restartPolicy === 'Always');
  return sidecar && `a ContainerRecreateRequest cannot restart the native sidecar ${sidecar.name}`;
}
