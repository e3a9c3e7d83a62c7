import { noiseAllowance } from '../../limits.ts';
import type { PlanContext } from '../context/context.ts';
import type { Wait } from '../context/observation.ts';
import { iso } from '../context/time.ts';
import type { Picks } from '../pick/pick-pods.ts';
import type { PodWork } from '../update/update-pods.ts';

/**
 * Puts all that the rollout is waiting for in order, the most telling first, and says which of it is a stall.
 * @param ofRollout the waits for replacement pods, soaks and gates
 * @param size how many pods the set manages
 */
export function rankWaits(
  { moving, idle }: PodWork,
  ofRollout: readonly Wait[],
  picks: Picks,
  size: number,
  context: PlanContext,
): { waits: Wait[]; blockedSince?: string } {
  const active = [...moving, ...ofRollout, ...picks.waits];
  const isBlocked = active.length > 0 && active.every(({ reason }) => reason === 'DisruptionBudget');
  const blockedSince = isBlocked ? (context.remembered?.blockedSince ?? iso(context.now)) : undefined;
  const [first] = active;
  if (first && blockedSince) {
    const until = Date.parse(blockedSince) + context.progressDeadlineMs;
    const message = `${first.message}. Relax the budget, or bring back the pods that it counts as unhealthy`;
    active.unshift(context.now >= until ? { ...first, message, stalled: true } : { ...first, until });
  }

  // Pods that are unwell for reasons of their own do not stall a rollout that goes on without them.
  if (active.length > 0)
    return { waits: [...active, ...idle.map((wait) => ({ ...wait, stalled: false }))], blockedSince };
  if (picks.isAtMaxUnavailable) {
    const remedy =
      ', and no other pod moves while maxUnavailable is used up. Mend or delete that pod, or raise maxUnavailable';
    return { waits: idle.map((wait) => ({ ...wait, message: wait.message + remedy })) };
  }
  const isNoise =
    idle.length <= noiseAllowance(size) &&
    idle.every(({ reason }) => reason === 'PodUnavailable' || reason === 'ProgressDeadlineExceeded');
  return { waits: isNoise ? [] : idle };
}
