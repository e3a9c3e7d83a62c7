import type { Failure } from '@configmapset/api';
import { appContainerSpecs, type AppContainer } from '../../managed-pod/containers.ts';
import { lastStartOf } from '../../managed-pod/managed-pod.ts';
import { failureWindowSeconds } from '../../managed-pod/probes.ts';
import { wasSteadilyReady, wasUp, type FullBaseline } from '../classify/baseline.ts';
import { followsDownCanaryAt, needsNewTarget, type ClassifiedPod } from '../classify/classify.ts';
import { hasUpdate } from '../classify/groups.ts';
import { isUp } from '../classify/health.ts';
import { blame } from '../classify/outcome.ts';
import type { Replacements } from '../classify/replacements.ts';
import { publishedAtOf } from '../classify/update-state.ts';
import type { PlanContext } from '../context/context.ts';
import type { Wait } from '../context/observation.ts';
import { iso, MIN_READY_TIMEOUT_MS, ROUNDING_MS } from '../context/time.ts';
import { departureOf, settleDeparture } from './departure.ts';
import { runSoak } from './soak.ts';
import {
  findingsOf,
  isCanaryDone,
  type Canary,
  type CanaryFindings,
  type Progress,
  type RolloutState,
} from './state.ts';

type Trial = Extract<Canary, { state: 'Updating' | 'Soaking' }>;
type TriedPod = ClassifiedPod & { baseline: FullBaseline };

/**
 * Takes the canary as far as it can go now. The step from `Selecting` to a pod that lacks the update is made by
 * `pick/pick-pods.ts`, since it needs a place in the partition and the budget.
 *
 *     Selecting ─▶ Updating(pod) ─▶ Soaking(pod, since) ─▶ Passed
 *         ▲────────────┴──────────────────┘ the pod is gone, or was down and proves too little
 *
 * An exit that is not enough to fail the revision takes `Soaking` back to `Updating`. Any of the three ends in
 * `Skipped` if the user turns the soak off.
 */
export function advanceCanary(
  rollout: RolloutState,
  pods: readonly ClassifiedPod[],
  replacements: Replacements,
  context: PlanContext,
): Progress {
  const canary = skipIfAllowed(rollout.canary, pods.length + replacements.pending.length, context);
  if (isCanaryDone(canary)) return { rollout: { ...rollout, canary } };

  const previous = canary.state === 'Selecting' ? undefined : canary;
  const followed = previous && findCanary(previous.uid, pods, replacements, context);
  const departed = previous?.state === 'Soaking' && !followed ? departureOf(previous, pods, context) : undefined;
  const { findings, queries } = settleDeparture(
    { ...findingsOf(canary), ...(departed && { departed }) },
    pods,
    context,
  );
  const found = followed ?? adoptCanary(findings, pods, replacements, context);
  if (!found) return { rollout: { ...rollout, canary: { state: 'Selecting', ...findings } }, queries };

  const trial: Trial =
    previous?.uid === found.uid
      ? { ...previous, ...findings }
      : { state: 'Updating', pod: found.name, uid: found.uid, ...findings };
  if (!found.pod) return { rollout: { ...rollout, canary: trial }, queries };
  const progress = runTrial(rollout, trial, found.pod, pods, context);
  return { ...progress, queries: [...queries, ...(progress.queries ?? [])] };
}

function skipIfAllowed(canary: Canary, size: number, { strategy, set, hold, update, promoted }: PlanContext): Canary {
  const hadNoFallback = canary.state === 'Skipped' && canary.skipReason === 'NothingToFallBackOn';
  if (isCanaryDone(canary) && !hadNoFallback) return canary;
  if (strategy.canarySoakSeconds === 0) return { state: 'Skipped', skipReason: promoted ? 'Promoted' : 'SoakIsZero' };
  if (hold?.reason === 'Undone' && hold.revision === update.id) return { state: 'Skipped', skipReason: 'Undo' };
  if (size === 0 && set.status?.currentRevisionUntried) return { state: 'Skipped', skipReason: 'NothingToFallBackOn' };
  return hadNoFallback ? { state: 'Selecting' } : canary;
}

/** `pod` is absent while an evicted canary's replacement has yet to get its target. */
interface Found {
  name: string;
  uid: string;
  pod?: TriedPod;
}

function findCanary(
  uid: string,
  pods: readonly ClassifiedPod[],
  { successors }: Replacements,
  context: PlanContext,
): Found | undefined {
  const pod = pods.find((each) => each.uid === uid || each.update?.replaces === uid);
  if (pod) return canBeJudged(pod, context) ? { name: pod.name, uid: pod.uid, pod } : undefined;
  const evicted = successors.find((successor) => successor.uid === uid && successor.revision === context.update.id);
  return evicted && { name: evicted.pod, uid };
}

/** A pod that has the update already is the canary, so that no second one gets it. */
function adoptCanary(
  { downPodsFollow }: CanaryFindings,
  pods: readonly ClassifiedPod[],
  { successors }: Replacements,
  context: PlanContext,
): Found | undefined {
  const candidates = pods.filter((pod) => canBeJudged(pod, context));
  // After a canary that was down, only a pod that can show more than that one did is worth another soak.
  const pod =
    candidates.find(isUp) ??
    (downPodsFollow ? candidates.find((each) => isRunning(each) && !needsReadyCanary(pods, context)) : candidates[0]);
  if (pod) return { name: pod.name, uid: pod.uid, pod };
  const evicted = successors.find(
    ({ revision, uid }) => revision === context.update.id && !pods.some((each) => each.uid === uid),
  );
  return evicted && !downPodsFollow ? { name: evicted.pod, uid: evicted.uid } : undefined;
}

/** It has the update or is on its way to it, and nothing else has befallen it. */
function canBeJudged(pod: ClassifiedPod, context: PlanContext): pod is TriedPod {
  const { update, outcome, baseline } = pod;
  if (!baseline || outcome.kind === 'Unknown' || pod.side === 'Old') return false;
  if (update?.attempt === context.attempt) return update.to === context.update.id;
  return hasUpdate(pod, context) && !needsNewTarget(pod, context) && pod.state.kind !== 'Preparing';
}

function runTrial(
  rollout: RolloutState,
  trial: Trial,
  pod: TriedPod,
  pods: readonly ClassifiedPod[],
  context: PlanContext,
): Progress {
  const failure = pod.outcome.kind === 'Worse' ? pod.outcome.cause : fallInSoak(trial, pod);
  if (failure) return { rollout: { ...rollout, canary: trial, failure } };

  const wasDown = !wasUp(pod.baseline);
  const hasRecovered = wasDown && pod.state.kind === 'Confirmed' && isUp(pod) && pod.ready;
  const findings = { ...findingsOf(trial), downPodsFollow: trial.downPodsFollow || hasRecovered || undefined };
  const identity = { pod: pod.name, uid: pod.uid };
  const soaked = trial.state === 'Soaking' && !mustSoakAfresh(trial, pod) ? trial.soak : undefined;
  const startsAt = soaked ? 0 : soakCanStartAt(pod);
  if (context.now < startsAt) {
    const message = `the canary ${pod.name} has yet to run the update`;
    const waits: Wait[] = wasDown ? [{ reason: 'AwaitingCanary', message, until: startsAt }] : [];
    return { rollout: { ...rollout, canary: { state: 'Updating', ...identity, ...findings } }, waits };
  }

  const seconds = (context.strategy.canarySoakSeconds ?? defaultSoakSeconds(pod)) - (findings.soakedSeconds ?? 0);
  const { soak, isOver, queries, waits, ...rest } = runSoak(soaked, seconds, `the canary ${pod.name}`, pods, context);
  const readySince = pod.ready && (pod.record?.settlesAt ?? 0) <= context.now ? iso(pod.readyAt) : undefined;
  const soaking: Canary = { state: 'Soaking', ...identity, soak, readySince, ...findings };
  const progress = { rollout: { ...rollout, canary: soaking, failure: rest.failure }, queries, waits };
  if (!isOver || pod.outcome.kind !== 'NoWorse' || (!wasDown && pod.health !== 'ready')) return progress;

  // A pod that was down, before its soak or in it, may be Ready for a moment on a revision that its probes are about to
  // reject. A kubelet that has just restarted reports such a moment too.
  const hasReturned = wasDown || (!wasSteadilyReady(pod.baseline) && pod.readyAt > Date.parse(soak.since));
  const until = pod.readyAt + ROUNDING_MS + pod.failureWindowMs;
  if (hasReturned && pod.ready && context.now < until)
    return {
      ...progress,
      waits: [{ reason: 'Soaking', message: `the canary ${pod.name} is soaking until ${iso(until)}`, until }],
    };
  if (context.canAskNodes) {
    // A node that has fallen silent reports no trouble, and that is no evidence.
    const key = `node/${pod.uid}/${soak.since}`;
    queries.push({ kind: 'node', key, pod: pod.object, failureWindowMs: pod.failureWindowMs });
    const answer = context.queryResults.get(key);
    const detail = answer?.kind === 'trouble' ? `: ${answer.message}` : '';
    const message = `the canary ${pod.name} is soaking until its node ${pod.object.spec?.nodeName} answers${detail}`;
    if (answer?.kind !== 'agreed') return { ...progress, waits: [{ reason: 'Soaking', message }] };
  }
  if (!context.live) return { ...progress, needsLiveList: true };

  const hasProvenIt = pod.health === 'ready' || (isRunning(pod) && !needsReadyCanary(pods, context));
  const canary: Canary = hasProvenIt
    ? { state: 'Passed', ...identity, soak }
    : { state: 'Selecting', downPodsFollow: true };
  return { rollout: { ...rollout, canary } };
}

/** As long as the slowest of the pod's own probes needs to report a failure. */
function defaultSoakSeconds({ object, update }: ClassifiedPod): number {
  return failureWindowSeconds(appContainerSpecs(object), update?.disrupts);
}

/** A canary that was up soaks once it is up again. One that was down soaks once its app has had the new files. */
function soakCanStartAt(pod: TriedPod): number {
  const { state, outcome, health, containers, baseline, failureWindowMs, confirmed } = pod;
  if (outcome.kind !== 'NoWorse') return Infinity;
  if (wasUp(baseline)) return health === 'ready' ? 0 : Infinity;
  const publishedAt = publishedAtOf(state, pod);
  if (publishedAt === undefined || state.kind === 'Restarting') return Infinity;
  const hasOldFiles = ({ name, exited, startedAt = 0 }: AppContainer): boolean =>
    startedAt < publishedAt && (exited || !confirmed) && pod.named.some((each) => each.name === name);
  if (containers.some(hasOldFiles)) return Infinity;
  if (health !== 'starting') return 0;
  return Math.max(lastStartOf(containers), confirmed?.at ?? 0) + Math.max(failureWindowMs, MIN_READY_TIMEOUT_MS);
}

/** Ready's time of transition shows a fall even where no controller was there to see it. */
function fallInSoak(trial: Trial, pod: TriedPod): Failure | undefined {
  if (trial.state !== 'Soaking' || !trial.readySince || !wasSteadilyReady(pod.baseline)) return undefined;
  const hasFlapped = pod.ready && Date.parse(trial.readySince) !== pod.readyAt;
  return pod.health !== 'ready' || hasFlapped
    ? { reason: 'PodUnready', message: `pod ${pod.name} turned unready`, ...blame(pod) }
    : undefined;
}

/** One exit, or a fall before the pod was seen Ready, may not be enough to call it worse. But the soak begins again. */
function mustSoakAfresh({ soak }: Extract<Canary, { state: 'Soaking' }>, pod: TriedPod): boolean {
  const { containers, baseline, health } = pod;
  if (wasSteadilyReady(baseline) && health !== 'ready') return true;
  return containers.some(({ name, exited, startedAt = 0, lastExit }) => {
    const before = baseline.containers.find((each) => each.name === name);
    if (!before || before.health === 'crashing' || before.exits === 'repeated') return false;
    return exited || (lastExit !== undefined && startedAt > Date.parse(soak.since));
  });
}

/** Its app runs, whether or not it is ready. A pod that only ever crashes has not run a revision. */
function isRunning({ health, containers, state }: ClassifiedPod): boolean {
  const hasStarted = containers.every(({ startedAt }) => startedAt !== undefined);
  return state.kind === 'Confirmed' && hasStarted && (health === 'ready' || health === 'unready');
}

/** A canary that stays down shows nothing about the pods that still have service to lose. */
function needsReadyCanary(pods: readonly ClassifiedPod[], context: PlanContext): boolean {
  return pods.some(
    (pod) => !hasUpdate(pod, context) && pod.health !== 'unreachable' && context.now < followsDownCanaryAt(pod),
  );
}
