// The planner is a pure function. Each folder is one stage of it, and imports only from those before it:
//
//     context → classify → progress → pick → update → report
import type { ConfigMapSet, ConfigMapSetStatus, Failure } from '@configmapset/api';
import { effectTypeOf } from '../managed-pod/managed-pod.ts';
import { classifyPods, reclassifyTimes, type Pods } from './classify/classify.ts';
import { groupsOf } from './classify/groups.ts';
import { trackReplacements } from './classify/replacements.ts';
import { contextOf, type PlanContext } from './context/context.ts';
import type { PlanEvent, Query, RolloutObservation } from './context/observation.ts';
import { nextOf } from './context/time.ts';
import { openGates, type GateOpening } from './pick/open-gates.ts';
import { pickPods, redirect } from './pick/pick-pods.ts';
import { isInService, replaceStrays } from './pick/strays.ts';
import { findVacancies } from './pick/vacancies.ts';
import { bakeFailure, bakingOf, startBaking, undoBakedRevision } from './progress/bake.ts';
import { advanceRollout } from './progress/progress.ts';
import { advanceReleases } from './progress/releases.ts';
import { canaryUID } from './progress/state.ts';
import { conditionsOf } from './report/conditions.ts';
import { eventsBetween, revisionFailedEvent } from './report/events.ts';
import { asStored, isSignificant, observedSourcesOf, statusOf } from './report/status.ts';
import { rankWaits } from './report/waits.ts';
import { workloadWaits } from './report/workloads.ts';
import type { PlannedWrite } from './update/pod-patch.ts';
import { updatePods, type PodEviction } from './update/update-pods.ts';
import { workloadPatches, type WorkloadPatch } from './update/workload-patch.ts';

/** What stalls a set may be something that the controller does not watch, such as a quota. */
const STALLED_RECHECK_MS = 15_000;

/** Every read and write that the reconciler is to make. */
export interface RolloutPlan {
  /** Do nothing else: list the set's pods from the API server, and plan again with `live`. */
  needsLiveList: boolean;
  status: ConfigMapSetStatus;
  /**
   * Store the status before any write or eviction, and give up if that fails: a write may erase the evidence that the
   * status rests on. Otherwise only counts and messages have changed, and they may be stored later or merged.
   */
  statusFirst: boolean;
  /** To be recorded once the status is stored. */
  events: PlanEvent[];
  /** Both apply only to the version of the pod that was planned on: one that was down then may have come back. */
  writes: PlannedWrite[];
  evictions: PodEviction[];
  gateOpenings: GateOpening[];
  workloadPatches: WorkloadPatch[];
  queries: Query[];
  /** The revision has just failed on this pod, whose log will not outlast the rollback. */
  keepsLogOf?: Failure;
  /** Revisions beyond the history's limit may be deleted afterwards. */
  truncatesHistory: boolean;
  /** When to plan again, even if nothing has changed. */
  requeueAt?: number;
}

export function planRollout(observation: RolloutObservation): RolloutPlan {
  const { set, update } = observation;
  const context = contextOf(observation);
  const pods = classifyPods(context);
  const failure = bakeFailure(pods.managed, context);
  if (!failure) return planFor(pods, context, set.status);

  const undone = contextOf({ ...observation, set: { ...set, status: undoBakedRevision(set.status ?? {}, failure) } });
  const plan = planFor(classifyPods(undone), undone, set.status);
  if (context.current.id !== update.id) plan.events.unshift(revisionFailedEvent(context.current, failure));
  return plan;
}

/** For a set that has had no revision yet, and so has no pods to plan for. */
export function planWithoutRevision(
  set: ConfigMapSet,
  { problem, sourceVersions }: Pick<RolloutObservation, 'problem' | 'sourceVersions'>,
  now: number,
): RolloutPlan {
  const conditions = problem && conditionsOf(set, { state: 'Stalled', ...problem }, undefined, now);
  const status = asStored({
    observedGeneration: set.metadata.generation,
    observedSources: observedSourcesOf(sourceVersions),
    conditions: conditions?.filter(({ type }) => type !== 'Injected'),
  });
  return {
    needsLiveList: false,
    status,
    statusFirst: isSignificant(set.status, status),
    events: problem ? [{ type: 'Warning', ...problem }] : [],
    writes: [],
    evictions: [],
    gateOpenings: [],
    workloadPatches: [],
    queries: [],
    truncatesHistory: false,
    requeueAt: now + STALLED_RECHECK_MS,
  };
}

function planFor(pods: Pods, before: PlanContext, stored: ConfigMapSetStatus | undefined): RolloutPlan {
  const replacements = trackReplacements(pods.managed, before);
  const groups = groupsOf(pods.managed, replacements.pending, before);
  const progress = advanceRollout(pods, groups, replacements, before);
  const becomesCurrent = progress.rollout.stage === 'Complete' && before.current.id !== before.update.id;
  const judged = becomesCurrent ? { ...before, current: before.update, currentIsLost: false } : before;
  const baking = becomesCurrent ? startBaking(before) : bakingOf(judged);
  const released = { ...judged, tracked: advanceReleases(pods.managed, progress.rollout, baking, judged) };
  const strays = replaceStrays(pods, progress.rollout, released);
  const context = { ...released, tracked: strays.tracked };

  const vacancies = findVacancies(strays.evict, replacements.pending, context);
  const picks = pickPods(groups, progress.rollout, replacements, vacancies, context);
  const canary = progress.rollout.failure ? undefined : canaryUID(picks.canary);
  const work = updatePods(pods.managed, picks.assignments, canary, pods.workloadOf, context);
  const orphanWork = updatePods([...pods.orphans, ...pods.pinned], picks.assignments, canary, pods.workloadOf, context);

  const ofRollout = [
    ...replacements.waits,
    ...(progress.waits ?? []),
    ...strays.waits,
    ...workloadWaits(progress.rollout, context),
  ];
  const { waits, blockedSince } = rankWaits(work, ofRollout, picks, pods.managed.length, context);
  const successors = redirect(progress.rollout.successors, picks);
  const rollout = { ...progress.rollout, canary: picks.canary, successors, blockedSince };
  const status = asStored(statusOf({ pods, groups, rollout, waits }, baking, context));

  const { problem, now } = context;
  const times = [
    ...[...waits, ...work.idle, ...orphanWork.moving, ...orphanWork.idle].map(({ until }) => until),
    ...pods.managed.flatMap((pod) => (pod.availability === 'available' ? pod.healthChangesAt : reclassifyTimes(pod))),
    // The revision before the current one may be deleted then.
    baking && Date.parse(baking.until),
    context.window.changesAt,
    problem || waits.some(({ reason }) => reason === 'CannotRestart') ? now + STALLED_RECHECK_MS : undefined,
  ];
  return {
    needsLiveList: Boolean(progress.needsLiveList || strays.needsLiveList),
    status,
    statusFirst: isSignificant(stored, status),
    events: eventsBetween(stored, status, context),
    writes: [...work.writes, ...orphanWork.writes],
    evictions: [...work.evictions, ...strays.evict.map((pod) => ({ pod, overridesBudget: !isInService(pod) }))],
    keepsLogOf: !stored?.rollout?.failure && losesLog(rollout.failure, pods) ? rollout.failure : undefined,
    gateOpenings: openGates(pods.managed, rollout, context),
    workloadPatches: workloadPatches(rollout, context),
    queries: [
      ...work.queries,
      ...orphanWork.queries,
      ...replacements.queries,
      ...strays.queries,
      ...(progress.queries ?? []),
    ],
    // Deleting old revisions is what mends a full quota. After any other problem, one with files may be needed.
    truncatesHistory:
      !problem ||
      context.adoption !== undefined ||
      problem.reason === 'StorageRefused' ||
      problem.reason === 'PodWriteRefused',
    requeueAt: nextOf(times, now),
  };
}

/** kubelet keeps the log of one ended container, so restarts lose a log just as a new pod does. */
function losesLog(failure: Failure | undefined, { managed }: Pods): boolean {
  const pod = failure?.pod === undefined ? undefined : managed.find(({ name }) => name === failure.pod);
  if (!pod) return false;
  const effect = effectTypeOf(pod);
  const isReplaced = !pod.agents || !pod.update || pod.update.replaces !== undefined || effect === 'Recreate';
  return isReplaced || effect === 'ReStart' || failure?.reason === 'ContainerRestarted';
}
