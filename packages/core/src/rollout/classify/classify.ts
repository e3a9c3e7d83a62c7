import type { Baseline } from '@configmapset/api';
import type { ManagedPod } from '../../managed-pod/managed-pod.ts';
import { isPreparing } from '../../managed-pod/record.ts';
import { isLive, runsToCompletion } from '../../pod.ts';
import { selectsPod } from '../../workloads/pod-owner.ts';
import type { PlanContext } from '../context/context.ts';
import { sideOf } from '../context/releases.ts';
import { EVIDENCE_MS, KUBERNETES_LAG_MS, MIN_READY_TIMEOUT_MS, ROUNDING_MS } from '../context/time.ts';
import { availabilityOf, type Availability } from './availability.ts';
import { baselineOf, wasUp, type FullBaseline } from './baseline.ts';
import {
  classifyHealth,
  hasNeverServed,
  hasShownHealth,
  isLooping,
  isSteadilyReady,
  type PodHealth,
} from './health.ts';
import { NO_WORSE, outcomeOf, type Outcome } from './outcome.ts';
import { updateStateOf, type UpdateState } from './update-state.ts';
import { indexWorkloads, type Workload } from './workloads.ts';

/** A pod with all that the later stages may know of it. None of them looks at its status to judge it again. */
export interface ClassifiedPod extends ManagedPod, PodHealth {
  state: UpdateState;
  /** In a release, whether it has the new template or an old one. */
  side?: 'New' | 'Old';
  /** What it is compared with. Absent for a pod that has only ever had the current revision. */
  baseline?: FullBaseline;
  outcome: Outcome;
  availability: Availability;
  availabilityChangesAt?: number;
}

export interface Pods {
  /** The pods that the rollout moves. */
  managed: ClassifiedPod[];
  /** Without an agent, or under an adopting set, on no revision. */
  uninjected: ManagedPod[];
  /** Pinned by their template to another revision than the update. They are counted, and take no part. */
  pinned: ClassifiedPod[];
  /** Injected, but relabelled out of the selector. They finish an update that is under way, and start none. */
  orphans: ClassifiedPod[];
  workloadOf: (pod: ManagedPod) => Workload;
}

export function classifyPods(context: PlanContext): Pods {
  const managed: ClassifiedPod[] = [];
  const orphans: ClassifiedPod[] = [];
  const uninjected: ManagedPod[] = [];
  const pinned: ClassifiedPod[] = [];
  for (const pod of context.pods) {
    const { object, agents, target } = pod;
    if (!isLive(object) || runsToCompletion(object.spec)) continue;
    const matches = selectsPod(context.set, object.metadata);
    const selected = pod.isPinned && target?.revision !== context.update.id ? pinned : managed;
    if (agents?.sidecar || (context.adoption && target))
      (matches ? selected : orphans).push(withHealthAndState(pod, context));
    else if (matches) uninjected.push(pod);
  }

  // A new pod is compared with its workload's other pods, so every pod's health must be known first.
  const workloadOf = indexWorkloads(managed, context);
  for (const pod of [...managed, ...orphans, ...pinned]) {
    if (pod.update || (pod.target && pod.target.revision !== context.current.id)) {
      const baseline = baselineOf(pod, workloadOf);
      pod.baseline = baseline;
      pod.outcome = outcomeOf(pod, baseline, () => baseline.startupSeconds ?? workloadOf(pod).startupSeconds, context);
    }
    Object.assign(pod, availabilityOf(pod, pod.outcome, context));
  }
  return { managed, uninjected, pinned, orphans, workloadOf };
}

function withHealthAndState(pod: ManagedPod, context: PlanContext): ClassifiedPod {
  const state = updateStateOf(pod, context);
  return {
    ...pod,
    ...classifyHealth(pod, context),
    state,
    side: sideOf(pod, context),
    outcome: NO_WORSE,
    availability: 'down',
  };
}

/**
 * From when a pod counts as down, and not as passing through a flap or a restart. Infinity while its app is ready.
 * @param patienceMs how long a pod that has served must have been unready
 */
export function downAt(pod: ClassifiedPod, patienceMs: number): number {
  if (pod.health !== 'crashing' && pod.health !== 'unready') return Infinity;
  return hasNeverServed(pod) || isLooping(pod.containerHealth) ? 0 : pod.readyAt + ROUNDING_MS + patienceMs;
}

/** From when a pod may follow a canary that was down. A flapping pod must not: it has service to lose. */
export function followsDownCanaryAt(pod: ClassifiedPod): number {
  return downAt(pod, Math.max(pod.failureWindowMs, MIN_READY_TIMEOUT_MS));
}

/** From when a pod that has no node is taken to find none. Until then it is about to start. */
export function unschedulableAt({ createdAt }: ClassifiedPod): number {
  return createdAt + KUBERNETES_LAG_MS;
}

/** What ails the pod, or may yet, can be the doing of a revision that was never proven. */
export function isAffectedByUnprovenRevision(pod: ClassifiedPod, { current, now }: PlanContext): boolean {
  const { target, update, confirmed, outcome, createdAt } = pod;
  if (!target) return false;
  if (isPreparing(update)) return update?.baseline?.inherited === true;
  // Once it has had its time back on the current revision, whatever still ails it is its own.
  if (target.revision === current.id) return update?.baseline?.inherited === true && outcome.kind === 'Undecided';
  const movedAt = update?.startedAt ?? confirmed?.at ?? createdAt;
  return ('since' in outcome ? outcome.since : now) < movedAt + EVIDENCE_MS;
}

/** The baseline for an update that begins now. A pod that an unproven revision left down keeps the one from before. */
export function nextBaselineOf(pod: ClassifiedPod, workload: Workload, context: PlanContext): Baseline {
  const { update, baseline, outcome, health } = pod;
  const preparing = isPreparing(update) ? update?.baseline : undefined;
  // A pod that is Ready has outgrown a baseline by which it was down.
  const isKept = baseline !== undefined && (wasUp(baseline) || health !== 'ready');
  if (preparing?.inherited && isKept) return preparing;

  const inherited = isAffectedByUnprovenRevision(pod, context) || undefined;
  const startups = [pod.startupSeconds, workload.startupSeconds].filter((seconds) => seconds !== undefined);
  const startupSeconds = preparing?.startupSeconds ?? (startups.length > 0 ? Math.max(...startups) : undefined);
  if (inherited && isKept && outcome.kind !== 'NoWorse')
    return { ...baseline, inherited, startupSeconds: baseline.startupSeconds ?? startupSeconds };

  if (!hasShownHealth(pod)) return { inherited, startupSeconds };
  // Our own drain has made the pod unready since the update began.
  const steadilyReady = preparing ? preparing.steadilyReady && health === 'ready' : isSteadilyReady(pod, context.now);
  return { containers: pod.containerHealth, steadilyReady, inherited, startupSeconds };
}

/** Whether the pod needs a new target even for the revision that it has. */
export function needsNewTarget(pod: ClassifiedPod, context: PlanContext): boolean {
  const { state, update, record, confirmed, outcome } = pod;
  if (!record) return false;
  const isOfEarlierAttempt = update?.attempt !== context.attempt;
  if (state.kind === 'Preparing' && !isOfEarlierAttempt && state.update.to === state.target.revision) return true;
  // A retry gives the pod that failed the revision a fresh trial.
  if (confirmed) return isOfEarlierAttempt && outcome.kind === 'Worse' && pod.target?.revision !== context.current.id;
  // A pod that could not take its target while it was down or disturbed is given another chance when it is well.
  const hadExcuse = outcome.kind === 'Unknown' || (pod.baseline !== undefined && !wasReady(pod.baseline));
  const hasRecovered = state.kind === 'Failed' && pod.health === 'ready' && hadExcuse;
  if (isOfEarlierAttempt || state.kind === 'Preparing' || hasRecovered) return true;
  // It was sent back before the rollback began, with an edited effect. The rollback has the one that last worked.
  const hasOtherWayBack = state.kind === 'Failed' && record.fallback !== undefined && update.to === context.current.id;
  return update.effectEdited !== context.effectEdited || (hasOtherWayBack && context.remembered?.failure !== undefined);
}

function wasReady({ containers }: FullBaseline): boolean {
  return containers.every(({ health }) => health === 'ready');
}

/** When a pod that is unavailable will have been so for too long. */
export function progressDeadlineOf({ update, readyAt }: ManagedPod, context: PlanContext): number {
  const since = update && update.step !== 'Done' ? update.startedAt : Math.max(update?.startedAt ?? 0, readyAt);
  return since + context.progressDeadlineMs;
}

/** The times at which the pod's classes change although nothing happens to it. */
export function reclassifyTimes(pod: ClassifiedPod): (number | undefined)[] {
  const { outcome } = pod;
  return [
    pod.healthChangesAt,
    pod.availabilityChangesAt,
    outcome.kind === 'Undecided' ? outcome.until : undefined,
    downAt(pod, pod.failureWindowMs),
    followsDownCanaryAt(pod),
    pod.unreachable === 'Unscheduled' ? unschedulableAt(pod) : undefined,
  ];
}
