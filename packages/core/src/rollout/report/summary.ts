// The one reason and message that the conditions Ready, Reconciling and Stalled share.
import { RETRY_ANNOTATION } from '@configmapset/api';
import { hasPartition, lastAllowedBatch, lastBatch, quotaOf } from '../../limits.ts';
import { listNames } from '../../pod.ts';
import type { ClassifiedPod, Pods } from '../classify/classify.ts';
import { countOf, hasUpdate, type Group } from '../classify/groups.ts';
import { describeRevision, type PlanContext } from '../context/context.ts';
import type { Cause, Wait } from '../context/observation.ts';
import { iso } from '../context/time.ts';
import { staysOnFailure } from '../progress/releases.ts';
import { isCanaryDone, type RolloutState } from '../progress/state.ts';
import type { SetCondition } from './conditions.ts';
import { injectionGap } from './coverage.ts';
import { describeStalledRelease } from './workloads.ts';

export interface Findings {
  pods: Pods;
  groups: readonly Group[];
  rollout: RolloutState;
  /** The most telling first. */
  waits: readonly Wait[];
}

export function summarize(findings: Findings, updated: number, context: PlanContext): SetCondition {
  const { rollout, waits, pods } = findings;
  const { update, problem } = context;
  const wait = waits.find(({ stalled }) => stalled) ?? waits[0];
  const progress = `${updated} of ${pods.managed.length} pods have revision ${describeRevision(update)}`;
  if (problem) return { state: 'Stalled', ...problem };
  if (rollout.failure) {
    const { reason, message } = rollout.failure;
    const aftermath = describeAftermath(findings, wait, context);
    return {
      state: 'Stalled',
      reason,
      message: `revision ${describeRevision(update)} failed: ${message}. ${aftermath}`,
    };
  }
  if (wait && !wait.stalled && context.frozen && rollout.stage !== 'Complete') {
    const message = `${progress}; the rollout is paused; ${wait.message}`;
    // A pod that is under way finishes despite the pause. During a soak none is.
    return wait.reason === 'Soaking' || wait.reason === 'AwaitingMetric'
      ? { state: 'Paused', reason: 'Paused', message }
      : { state: 'Reconciling', reason: wait.reason, message };
  }
  if (wait)
    return {
      state: wait.stalled ? 'Stalled' : 'Reconciling',
      reason: wait.reason,
      message: `${progress}; ${wait.message}`,
    };

  const summary = summarizeAtRest(findings, progress, context);
  if (summary.state === 'Reconciling') return summary;
  // While pods are held back, new ones are meant to start on the current revision.
  if (context.currentIsLost && rollout.stage !== 'Complete' && summary.reason !== 'AwaitingPods')
    return { state: 'Stalled', ...revisionLost(context.current.id) };
  if (summary.state === 'Ready' && context.contentPending)
    return { state: 'Reconciling', reason: 'SourceChanged', message: `${progress}; a source has been edited since` };
  // The pods are well, but they do not run what the content asks for.
  const { hold } = context;
  if (summary.state === 'Ready' && hold && hold.reason !== 'Pinned')
    return { state: 'Stalled', reason: hold.reason, message: hold.message };
  return summary.state === 'Ready' ? withCoverage(summary, pods, context) : summary;
}

/** A set that reaches none of its pods has delivered nothing. That is no stall: their workload may be replacing them. */
function withCoverage(ready: SetCondition, pods: Pods, { set, adoption }: PlanContext): SetCondition {
  const { managed, pinned, uninjected } = pods;
  if (adoption || uninjected.length === 0) return ready;
  const gap = managed.length + pinned.length === 0 && injectionGap(pods, set);
  if (gap) return { state: 'Reconciling', ...gap };
  return { ...ready, message: `${ready.message}; no agent in ${listNames(uninjected.map(({ name }) => name))}` };
}

export function revisionLost(id: string): Cause {
  const message = `neither a hub nor a ControllerRevision holds revision ${id}. Apply its content again, or roll to another`;
  return { reason: 'RevisionLost', message };
}

export function isRollingBack({ pods, rollout }: Findings, context: PlanContext): boolean {
  const { strategy, current, rollsOut, tracked } = context;
  if (strategy.failurePolicy !== 'Rollback') return false;
  const isOnItsWay = ({ target, update, confirmed, outcome }: ClassifiedPod): boolean =>
    target?.revision !== current.id ||
    (update !== undefined && !confirmed && outcome.kind !== 'NoWorse' && outcome.kind !== 'Unknown');
  const isReplacing = tracked
    .values()
    .some(
      ({ workload, status }) =>
        rollsOut && !status.release && !workload.isRolledOut && !workload.obstacle && !workload.trouble,
    );
  const leaving = pods.managed.filter((pod) => !staysOnFailure(pod, context));
  return rollout.successors !== undefined || isReplacing || leaving.some(isOnItsWay);
}

function summarizeAtRest({ rollout, pods, groups }: Findings, progress: string, context: PlanContext): SetCondition {
  const { update, current, strategy } = context;
  const { stage, batch, canary } = rollout;
  if (
    stage !== 'Complete' &&
    groups.length === 0 &&
    !isCanaryDone(canary) &&
    !context.frozen &&
    !hasPartition(strategy)
  ) {
    const message = `revision ${describeRevision(update)} waits for a first pod, which will be its canary`;
    return { state: 'Ready', reason: 'AwaitingPods', message };
  }

  const isShort = ({ onUpdate, size }: Group): boolean =>
    onUpdate < (update.id === current.id ? size : quotaOf(strategy, lastAllowedBatch(strategy), size));
  const isAbandoned = pods.managed.some(
    ({ target }) => target?.revision !== update.id && target?.revision !== current.id,
  );
  const isHeldBack = hasPartition(strategy) || lastAllowedBatch(strategy) < lastBatch(strategy);
  const isResting = stage === 'Complete' || (isHeldBack && ['Rolling', 'BetweenBatches', 'Finalizing'].includes(stage));
  if (groups.some(isShort) || isAbandoned || !isResting) {
    if (context.frozen) return { state: 'Paused', reason: 'Paused', message: `${progress}; the rollout is paused` };
    if (!context.window.isOpen) {
      const { changesAt } = context.window;
      const opening = changesAt ? `the next window opens at ${iso(changesAt)}` : 'no window will open';
      return { state: 'Paused', reason: 'OutsideWindow', message: `${progress}; ${opening}` };
    }
    if (canary.state !== 'Selecting') return { state: 'Reconciling', reason: 'Progressing', message: progress };
    return {
      state: 'Reconciling',
      reason: 'AwaitingCanary',
      message: `${progress}; no pod can run it as its canary yet`,
    };
  }

  const done = progress + describeProof(pods.managed, context);
  if (stage === 'Complete') return { state: 'Ready', reason: 'Complete', message: done };
  return lastAllowedBatch(strategy) < lastBatch(strategy) && batch >= lastAllowedBatch(strategy)
    ? { state: 'Ready', reason: 'AtBatchPartition', message: `${done}; batchPartition holds the rest back` }
    : { state: 'Ready', reason: 'AtPartition', message: `${done}; partition holds the rest back` };
}

function describeAftermath(findings: Findings, wait: Wait | undefined, context: PlanContext): string {
  const current = describeRevision(context.current);
  const lost = context.currentIsLost
    ? `. Revision ${current} is no longer stored, so new pods start on the failed one`
    : '';
  if (isRollingBack(findings, context)) return `Rolling back to ${current}${wait ? `; ${wait.message}` : ''}${lost}`;
  const stalled = describeStalledRelease(context);
  if (stalled) return stalled + lost;
  const whereabouts = findings.rollout.preflight?.state === 'Failed' ? 'stay' : 'are back';
  const state =
    context.strategy.failurePolicy === 'Pause' ? 'The rollout is paused' : `The pods ${whereabouts} on ${current}`;
  const changeable = context.rollsOut ? 'the content' : 'the content or the effect';
  return `${state}${lost}. Change ${changeable}, or set the annotation ${RETRY_ANNOTATION} to a new value`;
}

/** Says of hot updates whether the apps were seen to take them. A pod that started on the files needs no proof. */
function describeProof(pods: readonly ClassifiedPod[], context: PlanContext): string {
  const reloaded = pods.filter(
    (pod) =>
      pod.update &&
      pod.confirmed &&
      hasUpdate(pod, context) &&
      !pod.target?.instead &&
      ['PostHook', 'HotUpdate'].includes(pod.target?.effect.type ?? ''),
  );
  if (reloaded.length === 0) return '';
  const verified = countOf(reloaded, ({ confirmed }) => confirmed?.verified);
  return verified === reloaded.length
    ? ' (reload verified)'
    : ` (reload not verified on ${reloaded.length - verified}: only delivered)`;
}
