import { isConditionTrue, STATE_LABEL } from '@configmapset/api';
import type { Cluster } from '../model/cluster.ts';
import type { SimulatedPod } from '../model/pod.ts';
import { BROKEN_PATH, hasBrokenHook, isGood, qualityOf } from '../model/revisions.ts';
import type { SimulatedSet } from '../model/set.ts';
import { isCleanWitness } from './harm.ts';

// Where a rollout must come to rest once the faults have stopped.

/** The set's revision is current, and every pod serves on it. Without pods, it may wait for the first. */
export function hasConverged(cluster: Cluster, set: SimulatedSet): boolean {
  const { status } = set.object;
  if (!isObserved(cluster, set) || (status?.currentRevision !== set.revision && cluster.pods.size > 0)) return false;
  return (
    isConditionTrue(status, 'Ready') &&
    cluster.pods.values().every((pod) => servesOn(cluster, pod, set, [set.revision]))
  );
}

/** A good revision has gone as far as the user lets it, or a bad one has been taken back. */
export function isAtRest(cluster: Cluster, set: SimulatedSet): boolean {
  if (!isObserved(cluster, set)) return false;
  const { revision, object } = set;
  const { status = {}, spec } = object;
  const { currentRevision = '', rollout } = status;
  const { paused, failurePolicy, partition, rolloutPlan } = spec.updateStrategy;
  const pods = [...cluster.pods.values()];
  const targetOf = (pod: SimulatedPod): string | undefined => pod.mountOf(set.name).target?.revision;
  // Pods that another set keeps down use up the budget, and prove nothing.
  if (cluster.sets.some((other) => other !== set && pods.some((pod) => isHarmed(pod, other)))) return true;
  // An agent does not try a failed target again, so a pod that hung during its hook waits for the user's retry.
  if (isConditionTrue(status, 'Stalled') && pods.some((pod) => hasFailedByHanging(pod, set))) return true;
  // The user has gone back to the current revision with a hook that cannot work.
  if (
    isConditionTrue(status, 'Stalled') &&
    revision === currentRevision &&
    pods.some((pod) => hasFailedByTypo(pod, set))
  )
    return true;

  if (rollout?.failure) {
    if (failurePolicy === 'Pause') return true;
    if (!isGood(currentRevision))
      return pods.every((pod) => targetOf(pod) === currentRevision) || pods.some((pod) => isHarmed(pod, set));
    return pods.every((pod) => servesOn(cluster, pod, set, [currentRevision]));
  }
  if (paused) return pods.every((pod) => !pod.mountOf(set.name).target?.hold || isHarmed(pod, set));
  if (isConditionTrue(status, 'Ready') && pods.every((pod) => servesOn(cluster, pod, set, [revision, currentRevision])))
    return pods.every((pod) => !isHarmed(pod, set)) || !mustBeTakenBack(cluster, set);
  if (!pods.some((pod) => isHarmed(pod, set))) return false;
  if (!isGood(revision)) return !mustBeTakenBack(cluster, set);
  // The user keeps pods on a bad current revision.
  return !isGood(currentRevision) && (partition !== 0 || rolloutPlan !== undefined);
}

/** The update has harmed pods that were well, and there is a good revision to return to. */
function mustBeTakenBack(cluster: Cluster, set: SimulatedSet): boolean {
  const { revision, object } = set;
  if (isGood(revision)) return false;
  const pods = [...cluster.pods.values()];
  const wasWell = (pod: SimulatedPod): boolean => isCleanWitness({ cluster, set }, pod, revision);
  if (object.status?.currentRevision !== revision) return pods.some((pod) => wasWell(pod) && isHarmed(pod, set));
  // Once it is current, only the bake can fail it, and only for crashing most pods.
  const crashesAll = ['crashing', 'crashingLate'].includes(qualityOf(revision));
  return (
    crashesAll &&
    cluster.setup.revision !== revision &&
    object.spec.updateStrategy.bakeSeconds > 0 &&
    pods.every(wasWell)
  );
}

function isHarmed(pod: SimulatedPod, set: SimulatedSet): boolean {
  const { crashesAt, unreadyAt, agent } = pod.mountOf(set.name);
  return crashesAt < Infinity || unreadyAt < Infinity || agent.phase === 'Failed';
}

function hasFailedByHanging(pod: SimulatedPod, set: SimulatedSet): boolean {
  return pod.mountOf(set.name).agent.phase === 'Failed' && pod.incidents.all.some(({ kind }) => kind === 'hang');
}

function hasFailedByTypo(pod: SimulatedPod, set: SimulatedSet): boolean {
  const { agent, target } = pod.mountOf(set.name);
  const isSpecified = set.object.spec.effectPolicy.postHook?.httpGet?.[0]?.path === BROKEN_PATH;
  return isSpecified && agent.phase === 'Failed' && target !== undefined && hasBrokenHook(target.effect);
}

function isObserved(cluster: Cluster, { object }: SimulatedSet): boolean {
  return object.status?.observedGeneration === object.metadata.generation && cluster.pods.size === cluster.expectedPods;
}

function servesOn({ now }: Cluster, pod: SimulatedPod, set: SimulatedSet, revisions: readonly string[]): boolean {
  const { loaded = '', target } = pod.mountOf(set.name);
  const isNormal = pod.object.metadata.labels?.[STATE_LABEL] === 'Normal';
  return revisions.includes(loaded) && loaded === target?.revision && isNormal && pod.serves(now);
}
