import type { LifecycleHook, Successor } from '@configmapset/api';
import type { Effect } from '@configmapset/protocol';
import { effectOf, rollbackEffect, withoutProof } from './effect.ts';
import { isUnreachable } from './health.ts';
import type { Member } from './member.ts';
import { methodOf, type Method } from './method.ts';
import type { Revision } from './observation.ts';
import type { Scene } from './scene.ts';

/** How one pod gets to one revision. */
export interface Route {
  to: Revision;
  effect: Effect;
  method: Method;
  /** The pod serves nothing yet, or cannot be reached, so it just gets its target. */
  direct: boolean;
  hook?: LifecycleHook;
  /** The pod must be out of service before its files change. */
  drains: boolean;
  /** The evicted pod that this one replaces. */
  vacancy?: Successor;
}

export function routeOf(member: Member, to: Revision, rollingBack: boolean, scene: Scene): Route {
  const { effectPolicy, lifecycle } = scene.set.spec;
  const specified = effectOf(effectPolicy, member.pod.spec);
  const effect =
    to.id === scene.update.id
      ? specified
      : ((rollingBack ? rollbackEffect(member) : undefined) ?? withoutProof(specified));
  const method = methodOf(member, effect, scene);
  const direct = !member.target || !member.initialized || isUnreachable(member, scene);
  const hook = method.kind === 'Evict' ? lifecycle?.preDelete : lifecycle?.inPlaceUpdate;
  const restarts = method.kind === 'Image' || method.kind === 'ContainerRecreateRequest';
  return { to, effect, method, direct, hook, drains: restarts || hook?.markPodNotReady === true };
}

export function disrupts({ drains, method }: Route): boolean {
  return drains || method.kind === 'Evict';
}
