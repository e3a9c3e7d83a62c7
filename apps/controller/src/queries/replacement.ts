import type { Successor } from '@configmapset/api';
import { isLive, ownerOf } from '@configmapset/core/rollout';
import { backoffMs, pause, type Pod } from '@configmapset/kube';
import { isLiveOwner, workloadResource, type Workload } from '../cluster/owners.ts';
import type { Context } from '../context.ts';
import type { Poll, QueryOf, SetScope } from './poll.ts';

const POLL = { firstMs: 1000, maxMs: 10_000 };

/** Reports whether the owner of an evicted pod still means to replace it. It may have been scaled down, or deleted. */
export async function awaitReplacement(
  { successor }: QueryOf<'successor'>,
  { report, signal }: Poll,
  { namespace, selector }: SetScope,
  { client, caches, livePods }: Context,
): Promise<void> {
  const { owner, siblings } = successor;
  const resource = workloadResource(owner);
  for (let round = 1; ; round++) {
    await pause(backoffMs(POLL, round), signal);
    if (signal.aborted) return;
    const workload = resource && (await client.get(resource, { namespace, name: owner.name }, { signal }));
    const isComing = (): boolean => {
      const pods = caches.pods.list(namespace).filter((pod) => isLive(pod) && ownerOf(pod)?.uid === owner.uid);
      return resource
        ? isLiveOwner(workload, owner) && wantsAnother(workload, successor, pods)
        : pods.length < siblings;
    };
    // A no frees a place in the budget, and the cache may still count pods that a scale-down has removed.
    if (!isComing()) await livePods.refresh(namespace, selector);
    report({ kind: 'successor', coming: isComing(), sure: resource !== undefined });
  }
}

function wantsAnother({ spec, status }: Workload, { owner, pod }: Successor, pods: readonly Pod[]): boolean {
  if (owner.kind === 'DaemonSet') return pods.length < (status?.desiredNumberScheduled ?? 0);
  const { replicas = 1, ordinals: { start = 0 } = {} } = spec ?? {};
  if (owner.kind !== 'StatefulSet') return pods.length < replicas;
  const ordinal = Number(pod.slice(pod.lastIndexOf('-') + 1));
  return ordinal >= start && ordinal < start + replicas && !pods.some(({ metadata }) => metadata.name === pod);
}
