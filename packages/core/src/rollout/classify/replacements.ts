import type { Successor } from '@configmapset/api';
import { groupKey } from '../../limits.ts';
import type { ManagedPod } from '../../managed-pod/managed-pod.ts';
import { ownerOf } from '../../pod.ts';
import type { PlanContext } from '../context/context.ts';
import type { Query, Wait } from '../context/observation.ts';
import { iso } from '../context/time.ts';
import { countOf } from './groups.ts';

/** A `Successor` is the entry that status keeps for an evicted pod. */
export interface Replacements {
  /** What status must remember. While it is not empty, the webhook admits pods without a target. */
  successors: Successor[];
  /** Those whose pod is gone, and whose replacement does not exist yet. */
  pending: Successor[];
  /** For each replacement pod that has no target yet, by UID, the pod that it replaces. */
  replaced: Map<string, Successor>;
  queries: Query[];
  waits: Wait[];
}

/** Follows each eviction from the moment that it is decided until a replacement pod has its target. */
export function trackReplacements(pods: readonly ManagedPod[], context: PlanContext): Replacements {
  const result: Replacements = { successors: [], pending: [], replaced: new Map(), queries: [], waits: [] };
  // The pods that an owner has, and those that it is known to owe.
  const headcount = (owner: string | undefined): number =>
    countOf(pods, ({ object }) => ownerOf(object)?.uid === owner) +
    countOf(result.pending, (successor) => successor.owner.uid === owner);

  for (const successor of context.set.status?.rollout?.successors ?? []) {
    if (pods.some(({ uid, update }) => uid === successor.uid || update?.replaces === successor.uid)) continue;
    const newPods = pods.filter(
      ({ uid, object, target, initialized }) =>
        !target && !initialized && !result.replaced.has(uid) && ownerOf(object)?.uid === successor.owner.uid,
    );
    const replacement =
      newPods.find(({ object }) => groupKey(object, context.strategy) === successor.group) ?? newPods[0];
    if (replacement) {
      result.replaced.set(replacement.uid, successor);
      result.successors.push(successor);
      continue;
    }

    // A webhook that had not heard of the eviction yet has admitted the replacement with a target.
    if (headcount(successor.owner.uid) >= successor.siblings) continue;

    const query = replacementQuery(successor);
    const answer = context.queryResults.get(query.key);
    const deadline = replacementDeadline(successor, context);
    if (answer?.kind === 'successor' && (!answer.coming || (!answer.sure && context.now >= deadline))) continue;
    const { kind, name } = successor.owner;
    result.successors.push(successor);
    result.pending.push(successor);
    result.queries.push(query);
    result.waits.push({
      reason: 'AwaitingSuccessor',
      message: `${kind} ${name} has not replaced the evicted pod ${successor.pod}`,
      stalled: context.now >= deadline,
      until: deadline,
    });
  }
  for (const pod of pods) {
    const { update, object } = pod;
    if (update?.step !== 'Evicting') continue;
    const entry = successorEntry(pod, headcount(ownerOf(object)?.uid), update.startedAt, context);
    if (entry) result.successors.push({ ...entry, baseline: update.baseline });
  }
  result.successors.sort((a, b) => (a.uid < b.uid ? -1 : 1));
  return result;
}

/** Asks whether the pod's owner means to replace it. */
export function replacementQuery(successor: Successor): Query {
  return { kind: 'successor', key: `successor/${successor.uid}`, successor };
}

export function replacementDeadline({ since }: Successor, context: PlanContext): number {
  return Date.parse(since) + context.progressDeadlineMs;
}

/** Nothing for a pod without an owner. */
export function successorEntry(
  pod: ManagedPod,
  siblings: number,
  since: number,
  context: PlanContext,
): Successor | undefined {
  const { update, name, uid, object } = pod;
  const owner = ownerOf(object);
  return (
    owner && {
      pod: name,
      uid,
      group: groupKey(object, context.strategy),
      owner: { apiVersion: owner.apiVersion, kind: owner.kind, name: owner.name, uid: owner.uid },
      siblings,
      revision: update?.to ?? context.update.id,
      wasHealthy: update?.wasHealthy ?? true,
      since: iso(since),
    }
  );
}
