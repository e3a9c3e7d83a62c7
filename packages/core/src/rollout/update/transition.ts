import { actualEffect, type AgentStatus } from '@configmapset/protocol';
import { effectOf, needsRestartAfter } from '../../effect.ts';
import type { PodUpdate } from '../../managed-pod/record.ts';
import { statusOf } from '../../pod.ts';
import type { ClassifiedPod } from '../classify/classify.ts';
import { agentReportOf, type UpdateState } from '../classify/update-state.ts';
import type { PlanContext } from '../context/context.ts';
import type { Query, Wait } from '../context/observation.ts';
import { methodOf } from '../pick/method.ts';
import { amendRecord, atStep, type PodAction, type TargetedPod } from './action.ts';
import { awaitedHandlers } from './lifecycle.ts';
import { abandonUpdate, askForRestart, confirmTarget, failTarget } from './finish.ts';
import { hasStartedSince, restartContainers } from './restart.ts';

/** A pod that has no files yet is left to itself for this long before its agent is asked what is wrong. */
const START_PATIENCE_MS = 5000;

type Pod = TargetedPod<ClassifiedPod>;

/** What follows from the state of a pod that has not been picked for a new target in this plan. */
export function continuePodUpdate(classified: ClassifiedPod, context: PlanContext): PodAction {
  const { state, name } = classified;
  const pod = classified as Pod;
  switch (state.kind) {
    case 'NoTarget':
      return { wait: { reason: 'PodUnavailable', message: `pod ${name} has no readable target` } };
    case 'Preparing':
      // It has not been picked again, so its update is withdrawn.
      return { change: amendRecord(pod, { move: state.update.previous }) };
    case 'Publishing':
      return awaitAgent(pod, state, context);
    case 'Restarting':
      return restartContainers(pod, state.update, context);
    case 'Returning':
      return awaitHandlers(pod, state.update, context);
    case 'Failed': {
      const message = `pod ${name} did not take revision ${state.target.revision}: ${state.error}`;
      return { wait: { reason: 'TargetFailed', message, stalled: true } };
    }
    case 'Confirmed':
      return awaitService(pod, context);
  }
}

function awaitAgent(
  pod: Pod,
  { update, agent }: Extract<UpdateState, { kind: 'Publishing' }>,
  context: PlanContext,
): PodAction {
  const { name, untouched, initialized, unreachable, target } = pod;
  if (unreachable && unreachable !== 'CannotStart')
    return { wait: { reason: 'PodUnavailable', message: `pod ${name} has no node to run on` } };
  // A first target is confirmed once the pod is up, so that the same write can note how long its start took.
  const until = pod.createdAt + START_PATIENCE_MS;
  if (
    untouched &&
    (initialized ? !pod.ready && (pod.health === 'starting' || context.now < until) : context.now < until)
  )
    return { wait: { reason: 'PodUnavailable', message: `pod ${name} is starting`, until } };

  const { query, status, summary } = agent;
  if (status?.phase === 'Failed') return failTarget(pod, status.error ?? 'its agent gave no cause', context);
  if (status?.phase !== 'Applied' || status.revision !== target.revision || (untouched && !initialized))
    return { query, wait: { reason: 'AwaitingAgent', message: `pod ${name} ${summary}` } };
  return update ? takeEffect(pod, update, status, query, context) : confirmWithoutUpdate(pod, status, query, context);
}

/** The agent has published the files. The strategy of the target's effect says what else it takes. */
function takeEffect(
  pod: Pod,
  update: PodUpdate,
  status: AgentStatus,
  query: Query | undefined,
  context: PlanContext,
): PodAction {
  // No container has seen other files.
  if (status.initial) return confirmTarget(pod, update, status, context);
  const effect = actualEffect(pod.target);
  switch (effect.type) {
    case 'HotUpdate':
    case 'PostHook':
      if (needsRestartAfter(effect, status)) return askForRestart(pod);
      return confirmTarget(pod, update, status, context);
    case 'Recreate':
      return abandonUpdate(pod);
    case 'ReStart': {
      const { drainedAt: until = 0 } = update;
      if (context.now < until)
        return { query, wait: { reason: 'Draining', message: `pod ${pod.name} is in its grace period`, until } };
      const restart = { publishedAt: status.publishedAt ?? context.now, requested: {} };
      const restarting = { ...atStep(update, 'Restarting', context), restart };
      const action = restartContainers(pod, restarting, context);
      return action.change ? action : { ...action, change: amendRecord(pod, { hold: true, move: restarting }) };
    }
  }
}

/** For a first target, a lost record or a withdrawn update: the agent and the containers' start times can tell. */
function confirmWithoutUpdate(
  pod: Pod,
  status: AgentStatus,
  query: Query | undefined,
  context: PlanContext,
): PodAction {
  const { verified, initial, publishedAt = context.now } = status;
  // Whoever wrote the target chose its effect too, so it cannot excuse the pod from a restart that the spec asks for.
  const needsNoRestart = (): boolean =>
    !pod.record?.needsRestart &&
    [actualEffect(pod.target), effectOf(context.set.spec.effectPolicy, pod.object.spec)].every(
      (effect) =>
        methodOf(pod, effect, context).kind === 'Reload' &&
        (!needsRestartAfter(effect, status) || pod.named.length === 0),
    );
  if (initial || needsNoRestart() || hasStartedSince(pod, publishedAt)) {
    const confirmed = { at: initial ? pod.createdAt : context.now, verified, publishedAt };
    return { change: amendRecord(pod, { confirmed }) };
  }
  if (!pod.record) return abandonUpdate(pod);
  const message = `pod ${pod.name} has yet to be restarted on revision ${pod.target.revision}`;
  return { query, wait: { reason: 'PodUnavailable', message } };
}

function awaitHandlers(pod: Pod, update: PodUpdate, context: PlanContext): PodAction {
  const absent = awaitedHandlers(pod.object, update, context.set);
  if (absent.length === 0) return { change: amendRecord(pod, { move: atStep(update, 'Done', context) }) };
  const message = `pod ${pod.name} waits for the return of its ${absent.join(' and ')}`;
  return { query: releaseQuery(pod, context), wait: { reason: 'LifecycleHook', message } };
}

function awaitService(pod: Pod, context: PlanContext): PodAction {
  const { target, availability, ready, record, name } = pod;
  const hasJustStarted =
    pod.agents && pod.startupSeconds !== undefined && record?.startupSeconds === undefined && !pod.update;
  if (target.hold || hasJustStarted) return { change: amendRecord(pod, {}) };
  if (availability === 'available') return {};
  if (!ready) return { query: releaseQuery(pod, context), wait: notReady(pod) };
  if (pod.gates.readiness) return {};
  const cause =
    availability === 'down'
      ? 'is being taken out of service by another ConfigMapSet'
      : 'has not been Ready for long enough';
  return { wait: { reason: 'PodUnavailable', message: `pod ${name} ${cause}` } };
}

/** kubelet may miss the release of a hold as it may any patch, and polling the agent is what nudges it. */
function releaseQuery(pod: Pod, context: PlanContext): Query | undefined {
  const agentIsReady = statusOf(pod.object, pod.agents?.sidecar?.name)?.ready;
  return agentIsReady || pod.unreachable ? undefined : agentReportOf(pod, pod.target, context).query;
}

function notReady({ name, object }: Pod): Wait {
  const unready = object.status?.containerStatuses?.find(({ ready }) => !ready);
  const state = unready?.state?.waiting?.reason;
  const detail = unready ? ` (container ${unready.name}${state ? `: ${state}` : ''})` : '';
  return { reason: 'PodUnavailable', message: `pod ${name} is not Ready${detail}` };
}
