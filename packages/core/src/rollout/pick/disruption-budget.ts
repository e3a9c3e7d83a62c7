import { isConditionTrue, STATE_LABEL } from '@configmapset/api';
import type { Pod, PodDisruptionBudget } from '@configmapset/kube';
import { matchesSelector } from '@configmapset/kube/selector';
import { agentsOf } from '../../agents.ts';
import { targetOf, type ManagedPod } from '../../managed-pod/managed-pod.ts';
import { isPreparing } from '../../managed-pod/record.ts';
import { isLive } from '../../pod.ts';
import { countOf } from '../classify/groups.ts';
import type { PlanContext } from '../context/context.ts';
import type { Wait } from '../context/observation.ts';

/** The pods that free a budget may belong to no set, and then no event brings another plan. */
const RECHECK_MS = 2000;

/**
 * Returns a function that takes one disruption for a pod, or says which budget forbids it. A dry-run eviction
 * reserves nothing, so it alone would let any number of pods through a budget that has room for one.
 */
export function disruptionBudgets(context: PlanContext): (pod: ManagedPod) => Wait | undefined {
  const left = new Map<PodDisruptionBudget, number>();
  const room = (budget: PodDisruptionBudget): number => {
    if (!left.has(budget)) left.set(budget, disruptionsLeft(budget, context));
    return left.get(budget) ?? 0;
  };
  return (pod) => {
    const { ready, target, update, uid, object } = pod;
    // One whose eviction is refused may have been picked while it was down, and so never have been given room.
    const hasRoom = target?.hold || (update?.disrupts && isPreparing(update) && !context.refusals.has(uid));
    if (!ready || hasRoom) return undefined;
    const budgets = context.disruptionBudgets.filter((budget) => covers(budget, object));
    const needed = isLeavingService(object, pod, context) ? 0 : 1;
    const spent = budgets.find((budget) => room(budget) < needed);
    if (spent) {
      const message = `PodDisruptionBudget ${spent.metadata.name} does not allow pod ${pod.name} to be taken out of service`;
      return { reason: 'DisruptionBudget', message, until: context.now + RECHECK_MS };
    }
    for (const budget of budgets) left.set(budget, room(budget) - needed);
    return undefined;
  };
}

/**
 * `disruptionsAllowed − pods that its status has yet to see go − Ready pods that any set is taking out`. If it allows
 * 2 of 5 healthy pods, while 4 are Ready and one of those is held, none is left.
 */
function disruptionsLeft(budget: PodDisruptionBudget, context: PlanContext): number {
  const { observedGeneration, disruptionsAllowed = 0, currentHealthy = 0 } = budget.status ?? {};
  if (observedGeneration !== budget.metadata.generation) return 0;
  const managed = new Map(context.pods.map((pod) => [pod.uid, pod]));
  const ready = (context.namespacePods?.() ?? context.pods.map(({ object }) => object)).filter(
    (object) => isLive(object) && isConditionTrue(object.status, 'Ready') && covers(budget, object),
  );
  const unseen = context.namespacePods ? Math.max(0, currentHealthy - ready.length) : 0;
  const leaving = countOf(ready, (object) => isLeavingService(object, managed.get(object.metadata.uid ?? ''), context));
  return disruptionsAllowed - unseen - leaving;
}

/** @param managed the same pod, if it is one of this set's */
function isLeavingService(object: Pod, managed: ManagedPod | undefined, { claimedPods, now }: PlanContext): boolean {
  const { uid = '', labels } = object.metadata;
  if (claimedPods?.has(uid)) return true;
  if (!managed) {
    const sets = agentsOf(object.spec).keys();
    return labels?.[STATE_LABEL] === 'PreparingDelete' || sets.some((set) => targetOf(object, set)?.hold);
  }
  return (
    managed.target?.hold === true ||
    now < (managed.record?.settlesAt ?? 0) ||
    managed.otherSets.some(({ holds, settlesAt = 0 }) => holds || now < settlesAt) ||
    [managed, ...managed.otherSets].some(({ update }) => update?.disrupts && isPreparing(update))
  );
}

function covers({ spec }: PodDisruptionBudget, { metadata }: Pod): boolean {
  return spec?.selector !== undefined && matchesSelector(spec.selector, metadata.labels);
}
