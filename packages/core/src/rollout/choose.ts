import { findCondition, type Rollout } from '@configmapset/api';
import { budgetLedger } from './budget.ts';
import { disruptionLedger } from './disruption.ts';
import type { Group } from './fleet.ts';
import { countsAsHealthy, inDoubtUntil, isOut, isServing, isWitness } from './health.ts';
import type { Member } from './member.ts';
import type { Revision, Wait } from './observation.ts';
import { inOrder } from './order.ts';
import { lastAllowedBatch, openBatch, quotaOf } from './partition.ts';
import { isPending, isUnfinished } from './record.ts';
import { disrupts, routeOf, type Route } from './route.ts';
import type { Scene } from './scene.ts';
import type { Succession } from './successors.ts';

/** A pod that is merely starting is not yet taken for one that is down. */
const START_ALLOWANCE_MS = 30_000;

export interface Choice {
  /** The pods to move, by UID. A pending move that is not chosen again is withdrawn. */
  routes: Map<string, Route>;
  waits: Wait[];
}

/** Chooses the pods that move now, within the partition, the plan, the canary's brake and the budgets. */
export function choose(groups: readonly Group[], rollout: Rollout, succession: Succession, scene: Scene): Choice {
  const { strategy, update, current } = scene;
  const members = groups.flatMap((group) => group.members);
  const choice: Choice = { routes: new Map(), waits: [] };
  const claimDisruption = disruptionLedger(members, scene);
  const anyReady = members.some(({ ready }) => ready);
  const rollingBack = rollout.failure !== undefined && strategy.failurePolicy === 'Rollback';
  const halted = rollout.failure !== undefined || scene.paused;
  // A canary that is being prepared keeps its role, even where an earlier group could offer one by now.
  const designated = members.find((member) => isWitness(member, scene) && isPending(member.move));
  let canaryIsOut =
    members.some((member) => isWitness(member, scene) && !isPending(member.move)) ||
    [...succession.vacancies, ...succession.heirs.values()].some(
      ({ wasHealthy, revision }) => wasHealthy && revision === update.id,
    );

  for (const group of groups) {
    const budget = budgetLedger(group, scene);
    // Places on the update: those that are open now, and those that the spec will open in the end.
    let room = quotaOf(strategy, openBatch(strategy, rollout), group.size) - group.onUpdate;
    let finalRoom = quotaOf(strategy, lastAllowedBatch(strategy), group.size) - group.onUpdate;

    const mayTakeUpdate = (member: Member): boolean => {
      if (room <= 0) return false;
      if (succession.heirs.get(member.uid)?.revision === update.id) return !rollout.failure;
      if (halted) return false;
      if (!member.target) return rollout.canary.passed || !anyReady;
      const until = member.createdAt + START_ALLOWANCE_MS;
      if (anyReady && isStarting(member, scene) && scene.now < until) {
        choice.waits.push({ reason: 'PodUnavailable', message: `pod ${member.name} is starting`, until });
        return false;
      }
      // It would be no witness, so a bad revision would reach the canary as well.
      if (inDoubtUntil(member, scene)) return rollout.canary.passed;
      const skipsSoak = isOut(member) && !(isPending(member.move) && countsAsHealthy(member, scene));
      return rollout.canary.passed || skipsSoak || (!canaryIsOut && (designated ?? member) === member);
    };

    const destination = (member: Member): Revision | undefined => {
      const on = member.target?.revision;
      const needsCurrent = on !== current.id || needsNewTarget(member, scene);
      if (rollingBack) return needsCurrent ? current : undefined;
      if (on === update.id) return halted ? undefined : update;
      if (update.id !== current.id && mayTakeUpdate(member)) return update;
      if (on === undefined) return current;
      // A healthy pod on an abandoned revision waits there if its turn for the update will come. One that has been sent
      // back comes first in the order, and must not get that turn by it: it would be sent and recalled without end.
      const { move } = member;
      const isSentBack = isPending(move) && move?.attempt === scene.attempt && move.to === current.id;
      const waitsItsTurn =
        update.id !== current.id && finalRoom > 0 && !isSentBack && (member.ready || countsAsHealthy(member, scene));
      return needsCurrent && !halted && !waitsItsTurn ? current : undefined;
    };

    const settledOn = rollingBack ? current.id : update.id;
    const candidates = group.members.filter(
      (member) => member.target?.revision !== settledOn || needsNewTarget(member, scene),
    );
    for (const member of inOrder(candidates, succession.heirs, scene)) {
      const until = member.ready ? undefined : inDoubtUntil(member, scene);
      if (until) choice.waits.push({ reason: 'PodUnavailable', message: `pod ${member.name} is not Ready`, until });
      const to = destination(member);
      const takesPlace = member.target?.revision !== update.id;
      if (takesPlace && to?.id !== current.id) finalRoom--;
      if (!to || !budget.allows(member, false)) continue;

      const route = { ...routeOf(member, to, rollingBack, scene), vacancy: succession.heirs.get(member.uid) };
      if (!budget.allows(member, disrupts(route))) continue;
      const obstacle = obstacleOf(member, route, claimDisruption);
      if (obstacle) {
        choice.waits.push(obstacle);
        continue;
      }
      choice.routes.set(member.uid, route);
      budget.charge(member, disrupts(route));
      if (to.id !== update.id) continue;
      if (takesPlace) room--;
      canaryIsOut ||= countsAsHealthy(member, scene);
    }
  }
  return choice;
}

/** Its target will never be confirmed as it stands, or was given by an attempt whose effect may have been corrected. */
function needsNewTarget({ record, confirmed, move }: Member, scene: Scene): boolean {
  return record !== undefined && !confirmed && (move?.attempt !== scene.attempt || isPending(move));
}

function isStarting({ untouched, ready, target, pod }: Member, scene: Scene): boolean {
  const { containerStatuses = [] } = pod.status ?? {};
  return (
    untouched &&
    !ready &&
    target?.revision === scene.current.id &&
    findCondition(pod.status, 'PodScheduled')?.status !== 'False' &&
    containerStatuses.every(({ restartCount }) => restartCount === 0)
  );
}

function obstacleOf(
  member: Member,
  route: Route,
  claimDisruption: (member: Member) => Wait | undefined,
): Wait | undefined {
  const { method, direct } = route;
  if (method.kind === 'None' && !direct) return { reason: method.reason, message: method.message, stalled: true };
  const hasClaimed = isUnfinished(member.move) && member.move?.disrupts;
  return disrupts(route) && isServing(member) && !hasClaimed ? claimDisruption(member) : undefined;
}
