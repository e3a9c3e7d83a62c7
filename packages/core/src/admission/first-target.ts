import { podKeys, type ConfigMapSet } from '@configmapset/api';
import type { PodSpec } from '@configmapset/kube';
import { encodeTarget, FIRST_TARGET_ID, type Effect } from '@configmapset/protocol';
import { effectOf, provenEffectOf, withoutProof } from '../effect.ts';
import { runsToCompletion } from '../pod.ts';
import { customVersionOf, type Start } from './start.ts';

/**
 * Overwrites whatever a template or a copied pod brought along. Returns the revision, which is empty for no target.
 * @param sets all that serve the pod
 * @param start what a release or a pin of its template gives it
 */
export function giveFirstTarget(
  annotations: Record<string, string>,
  pod: PodSpec,
  set: ConfigMapSet,
  sets: readonly ConfigMapSet[] = [set],
  start?: Start,
): string {
  const keys = podKeys(set.metadata.name);
  const revision = firstRevisionOf(pod, set, sets, start);
  const customVersion = start?.customVersion ?? customVersionOf(set, revision);

  delete annotations[keys.record];
  annotations[keys.target] =
    revision && encodeTarget({ id: FIRST_TARGET_ID, revision, customVersion, effect: firstEffect(revision, pod, set) });
  annotations[keys.updateRevision] = annotations[keys.currentRevision] = revision;
  annotations[keys.updateCustomVersion] = annotations[keys.currentCustomVersion] = customVersion ?? '';
  return revision;
}

/**
 * While the controller awaits a replacement pod or a canary, only it can tell which new pod that is. So they get no
 * target here, and wait for it in their init container. A Job's pod is never either.
 */
export function firstRevisionOf(
  pod: PodSpec,
  { status = {} }: ConfigMapSet,
  sets: readonly ConfigMapSet[],
  start: Start | undefined,
): string {
  if (start) return start.awaitsTarget ? '' : start.revision;
  const { successors, canary, failure } = status.rollout ?? {};
  if (runsToCompletion(pod)) return (canary?.awaitsPod ? status.updateRevision : status.startRevision) ?? '';
  // The pod that another set has evicted may have had our update. If its replacement went without, two sets could
  // evict each other's pods for ever.
  const hasSpread = canary?.passed === true || canary?.downPodsFollow === true;
  const isPartWay = status.startRevision !== status.updateRevision && hasSpread && !failure;
  const mayNeedUpdate = isPartWay && sets.some((each) => each.status?.rollout?.successors?.length);
  return successors?.length || canary?.awaitsPod || mayNeedUpdate ? '' : (status.startRevision ?? '');
}

/** An effect that has not been tried yet must not keep new pods from starting. */
function firstEffect(revision: string, pod: PodSpec, { metadata, spec, status = {} }: ConfigMapSet): Effect {
  const proven = revision === status.currentRevision && provenEffectOf(status, pod);
  if (proven) return proven;
  const effect = effectOf(spec.effectPolicy, pod);
  // A check that came with an edit that the controller has not seen yet belongs to that edit's content.
  const isSeen = status.observedGeneration === metadata.generation;
  return revision === status.updateRevision && isSeen && !status.rollout?.effectEdited
    ? effect
    : withoutProof(effect, spec.effectPolicy);
}
