import type { ConfigMapSetStatus, Rollout } from '@configmapset/api';
import { begin, withdraw } from './begin.ts';
import { watchCanary } from './canary.ts';
import { choose } from './choose.ts';
import { refusalOf } from './disruption.ts';
import { judge } from './failure.ts';
import { fleetOf, groupsOf, type Group } from './fleet.ts';
import { follow } from './follow.ts';
import { deadlineOf, isExcused } from './health.ts';
import type { Member } from './member.ts';
import { noticesOf } from './notices.ts';
import type { Notice, Observation, Question, Wait } from './observation.ts';
import { displayOf, type PodWrite } from './pod-patch.ts';
import { rest, type Progress } from './progress.ts';
import { isPending } from './record.ts';
import { statusFor } from './report.ts';
import type { Route } from './route.ts';
import { recallRollout, sceneOf, type Scene } from './scene.ts';
import { advance, isFinished } from './stages.ts';
import { trackSuccessors } from './successors.ts';
import { isTargeted, withEcho, type Turn } from './turn.ts';

/**
 * The contract with the controller: `status.rollout` and the revisions in `status` are stored before any write or
 * eviction is made, since a write may erase the evidence that they rest on. Both apply only to the version of the pod
 * that was planned on: one that was down then may have come back.
 */
export interface Plan {
  status: ConfigMapSetStatus;
  notices: Notice[];
  writes: PodWrite[];
  evictions: Member[];
  questions: Question[];
  /** The rollout looks complete, and a plan made from a live list would say so. */
  wantsLiveList: boolean;
  /** When to plan again, even if nothing has changed. */
  wakeAt?: number;
}

export function plan(observation: Observation): Plan {
  let scene = sceneOf(observation);
  const fleet = fleetOf(scene);
  const recalled = recallRollout(scene);
  const succession = trackSuccessors(recalled.successors ?? [], fleet.members, scene);
  const groups = groupsOf(fleet.members, succession.vacancies, scene);
  const successors = succession.successors.length > 0 ? succession.successors : undefined;

  const progress = progressOf({ ...recalled, successors }, groups, scene);
  let { rollout } = progress;
  const finished = isFinished(rollout, groups, scene);
  if (finished && scene.live) {
    rollout = { ...rollout, stage: 'Complete', gatesPassed: 0, canary: { passed: true } };
    scene = { ...scene, current: scene.update };
  }

  const choice = choose(groups, rollout, succession, scene);
  const work = workOn(fleet.members, choice.routes, scene);
  const strayWork = workOn(fleet.strays, choice.routes, scene);
  const waits = [...work.moving, ...succession.waits, ...progress.waits, ...choice.waits, ...work.idle];
  const status = statusFor({ fleet, groups, rollout, waits }, scene);
  const wakeAt = [...waits, ...strayWork.moving].reduce(
    (at, { until = 0 }) => (until > scene.now ? Math.min(at, until) : at),
    Infinity,
  );
  return {
    status,
    notices: noticesOf(observation.set.status, status, scene),
    writes: [...work.writes, ...strayWork.writes],
    evictions: work.evictions,
    questions: [...work.questions, ...strayWork.questions, ...succession.questions, ...progress.questions],
    wantsLiveList: finished && !scene.live,
    wakeAt: wakeAt === Infinity ? undefined : wakeAt,
  };
}

/** Judges the update on what has happened so far, then takes the canary and the plan as far as they go. */
function progressOf(before: Rollout, groups: readonly Group[], scene: Scene): Progress {
  if (before.stage === 'Complete') return rest(before);
  const members = groups.flatMap((group) => group.members);
  const vacancies = groups.flatMap((group) => group.vacancies);
  const judged = judge(before, members, vacancies, scene);
  if (judged.failure) return rest(judged);
  const canary = watchCanary(judged, members, scene);
  if (canary.rollout.failure) return rest(canary.rollout);
  const staged = advance(canary.rollout, groups, scene);
  if (staged.rollout.failure) return rest(staged.rollout);
  return {
    rollout: staged.rollout,
    questions: [...canary.questions, ...staged.questions],
    waits: [...canary.waits, ...staged.waits],
  };
}

interface Work {
  writes: PodWrite[];
  evictions: Member[];
  questions: Question[];
  /** What the pods that this attempt has moved are waiting for, and what the others are. */
  moving: Wait[];
  idle: Wait[];
}

function workOn(members: readonly Member[], routes: ReadonlyMap<string, Route>, scene: Scene): Work {
  const work: Work = { writes: [], evictions: [], questions: [], moving: [], idle: [] };
  for (const member of members) {
    const route = routes.get(member.uid);
    const turn = turnOf(member, route, scene);
    const { evict, question } = turn;
    const change = turn.change && withEcho(turn.change, member, scene);
    const display = displayOf(member, change, scene);
    if (change || display) work.writes.push({ member, change, display });
    if (evict) work.evictions.push(member);
    if (question) work.questions.push(question);
    const wait = waitOf(member, turn, route !== undefined, scene);
    if (wait) (route || member.move?.attempt === scene.attempt ? work.moving : work.idle).push(wait);
  }
  return work;
}

function turnOf(member: Member, route: Route | undefined, scene: Scene): Turn {
  if (route) return begin(member, route, scene);
  if (!isTargeted(member))
    return { wait: { reason: 'PodUnavailable', message: `pod ${member.name} has no readable target` } };
  return isPending(member.move) ? withdraw(member) : follow(member, scene);
}

/** Any wait for one pod turns into a stall at its deadline. */
function waitOf(member: Member, turn: Turn, chosen: boolean, scene: Scene): Wait | undefined {
  const updating = turn.change && { reason: 'Progressing', message: `pod ${member.name} is being updated` };
  const wait: Wait | undefined = (chosen ? refusalOf(member, scene) : undefined) ?? turn.wait ?? updating;
  if (!wait || isExcused(member, scene)) return undefined;
  if (turn.change || wait.stalled) return wait;
  const deadline = deadlineOf(member, scene);
  if (scene.now >= deadline) return { ...wait, reason: 'ProgressDeadlineExceeded', stalled: true };
  return { ...wait, until: Math.min(wait.until ?? Infinity, deadline) };
}
