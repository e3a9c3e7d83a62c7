import type { ConfigMapSetStatus } from '@configmapset/api';
import { targetOf } from '../model/mount.ts';
import type { SimulatedPod } from '../model/pod.ts';
import type { SetView } from './view.ts';
import { Violation } from './violation.ts';

// Promise 1: a pod counts as updated only when it truly has its target.

export function checkCounts(view: SetView, { updatedReplicas = 0, updateRevision }: ConfigMapSetStatus): void {
  if (updatedReplicas === 0) return;
  const updated = view.knownPods.filter((known) => {
    const target = targetOf(known, view.keys);
    const pod = view.cluster.pods.get(known.metadata.name);
    // A pod that is gone cannot be asked, and was judged at each write while it lived.
    return target && target.revision === updateRevision && (!pod || view.mountOf(pod).achieved.has(target.id));
  }).length;
  if (updatedReplicas > updated)
    throw new Violation('true status', `${updatedReplicas} pods count as updated, and ${updated} are`);
}

/** Every pod has the target of a revision that becomes current, and every pod that is well has taken it. */
export function checkCompletion(view: SetView, revision: string): void {
  for (const pod of view.cluster.pods.values()) {
    const { target, hasAchievedTarget } = view.mountOf(pod);
    // A pod that was admitted with no target has no other revision either.
    if (!target && !pod.isInitialized) continue;
    const isWell = pod.reportedReady && pod.incidents.all.length === 0 && pod.app.exits === 0;
    if (target?.revision !== revision || (isWell && !hasAchievedTarget))
      throw new Violation('true status', `${revision} became current, and ${pod.uid} does not have it`);
  }
}

export function checkRecord(view: SetView, pod: SimulatedPod): void {
  const { target, hasAchievedTarget, loaded } = view.mountOf(pod);
  const json = pod.object.metadata.annotations?.[view.keys.record];
  if (hasAchievedTarget || !json || !(JSON.parse(json) as { confirmed?: unknown }).confirmed) return;
  throw new Violation('true status', `${pod.uid} was confirmed on ${target?.revision} and runs ${loaded}`);
}
