import { maxUnavailableOf, noiseAllowance } from '../../limits.ts';
import { isUnfinished } from '../../managed-pod/record.ts';
import { AVAILABILITY, isServing, isTakenByOtherSet, type Availability } from '../classify/availability.ts';
import { needsNewTarget, unschedulableAt, type ClassifiedPod } from '../classify/classify.ts';
import { countOf, type Group } from '../classify/groups.ts';
import { hasNeverServed } from '../classify/health.ts';
import type { PlanContext } from '../context/context.ts';
import type { Wait } from '../context/observation.ts';
import type { Vacancies } from './vacancies.ts';

export interface UnavailableBudget {
  allows(pod: ClassifiedPod, disrupts: boolean): boolean;
  /** Pods on a lost node do not count, but for one thing: they keep the group's last pod in service. */
  waitForLostNode(pod: ClassifiedPod): Wait | undefined;
  spend(pod: ClassifiedPod, disrupts: boolean): void;
}

/**
 * A pod may be updated while fewer than `maxUnavailable` pods of its group are less available than it is. With a
 * limit of 1:
 *
 * - 4 available: one may go.
 * - 2 available and 2 down: both that are down may go, since no pod is less available, and the others may not.
 * - 4 flapping, as when kubelet restarts: one may go, and counts as down from then on.
 * - 3 warming and 1 proving: none may go until that one has served the update for `minReadySeconds`.
 *
 * @param vacancies count as pods that are down, where an update takes another out of service
 * @param goal the revision that the pods are meant to end on
 */
export function unavailableBudget(
  group: Group,
  vacancies: readonly Vacancies[],
  goal: string,
  context: PlanContext,
): UnavailableBudget {
  const limit = maxUnavailableOf(context.strategy, group.size);
  const vacant = vacancies.reduce((sum, { count }) => sum + count, 0);
  const tallyOf = (disrupts: boolean): { counted: Set<ClassifiedPod>; perLevel: number[] } => {
    const { counted, allowance } = countedPods(group, goal, disrupts, context);
    const absent = group.pendingReplacements.length + (disrupts ? Math.max(0, vacant - allowance) : 0);
    const perLevel = AVAILABILITY.map((_, level) => (level === 0 ? absent : 0));
    for (const pod of counted) add(perLevel, pod.availability, 1);
    return { counted, perLevel };
  };
  const [forHot, forDisruptive] = [tallyOf(false), tallyOf(true)];
  const stranded = vacancies.find((each) => each.stranded)?.stranded;
  const lost = stranded ?? group.pods.find(({ unreachable }) => unreachable === 'NodeLost');
  const size = group.size + (stranded ? 1 : 0);
  let serving = countOf(group.pods, ({ availability }) => isServing(availability));
  return {
    waitForLostNode({ name, availability }) {
      if (!lost || serving > 1 || !isServing(availability)) return undefined;
      if (maxUnavailableOf(context.strategy, size) >= size) return undefined;
      const remedy = stranded ? 'Delete the node if it is gone for good' : `Delete pod ${lost.name}`;
      const message = `pod ${name} is the last that serves while the node ${lost.object.spec?.nodeName} is lost. ${remedy}, or raise maxUnavailable to ${size}`;
      return { reason: 'PodUnavailable', message };
    },
    allows({ availability }, disrupts) {
      if (availability === afterUpdate(availability, disrupts)) return true;
      const below = (disrupts ? forDisruptive : forHot).perLevel.slice(0, levelOf(availability));
      return below.reduce((sum, count) => sum + count, 0) < limit;
    },
    spend(pod, disrupts) {
      if (disrupts && isServing(pod.availability)) serving--;
      const after = afterUpdate(pod.availability, disrupts);
      if (after === pod.availability) return;
      for (const tally of [forHot, forDisruptive]) {
        if (tally.counted.has(pod)) add(tally.perLevel, pod.availability, -1);
        add(tally.perLevel, after, 1);
      }
    },
  };
}

function add(perLevel: number[], availability: Availability, count: number): void {
  const level = levelOf(availability);
  perLevel[level] = (perLevel[level] ?? 0) + count;
}

function levelOf(availability: Availability): number {
  return AVAILABILITY.indexOf(availability);
}

function afterUpdate(availability: Availability, disrupts: boolean): Availability {
  return disrupts || levelOf(availability) < levelOf('updating') ? 'down' : 'updating';
}

/** The pods that are not available and count against the limit, and how many more may be down by chance. */
function countedPods(
  group: Group,
  goal: string,
  disrupts: boolean,
  context: PlanContext,
): { counted: Set<ClassifiedPod>; allowance: number } {
  const counted = new Set<ClassifiedPod>();
  // In a large group a few pods are always unwell, and the rollout could never go on if they all counted.
  let allowance = noiseAllowance(group.size);
  for (const pod of group.pods) {
    const { availability } = pod;
    if (availability === 'available') continue;
    const isDownOnItsOwn = levelOf(availability) < levelOf('updating') && !isDownByOurDoing(pod, context);
    if (isDownOnItsOwn && (isExempt(pod, goal, disrupts, context) || allowance-- > 0)) continue;
    counted.add(pod);
  }
  return { counted, allowance: Math.max(0, allowance) };
}

/** That includes a replacement pod that finds no node: we would otherwise go on to evict every pod. */
function isDownByOurDoing(pod: ClassifiedPod, context: PlanContext): boolean {
  const { update, target, unreachable, ready, readyAt, outcome } = pod;
  if (unreachable) return unreachable !== 'NodeLost' && (!target || update?.replaces !== undefined);
  if (!target || isTakenByOtherSet(pod, context)) return true;
  // Its app is well, so it is the agent that keeps it out of service.
  if (pod.state.kind === 'Failed' && pod.health === 'ready') return true;
  if (!update?.wasHealthy) return false;
  return (
    isUnfinished(update) || outcome.kind === 'Undecided' || (update.disrupts && !ready && readyAt <= update.stepAt)
  );
}

/** A hot update takes no pod out of service, so it waits only for pods whose being down may yet tell it something. */
function isExempt(pod: ClassifiedPod, goal: string, disrupts: boolean, context: PlanContext): boolean {
  const { unreachable, outcome, target, health, availability } = pod;
  if (unreachable === 'NodeLost') return true;
  if (unreachable === 'Unscheduled') return !disrupts || context.now >= unschedulableAt(pod);
  const isOnTrial = outcome.kind === 'Undecided' || (outcome.kind === 'Worse' && needsNewTarget(pod, context));
  if (disrupts || isOnTrial) return false;
  const isAboutToReturn = target?.hold === true || (health === 'ready' && availability === 'flapping');
  return hasNeverServed(pod) || (target?.revision === goal && !isAboutToReturn);
}
