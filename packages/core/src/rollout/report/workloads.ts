import { holdsPodsBack, lastAllowedBatch, quotaOf } from '../../limits.ts';
import { isLive, listNames } from '../../pod.ts';
import { describeWorkload } from '../../workloads/workload.ts';
import { isNodeLost } from '../classify/health.ts';
import type { PlanContext } from '../context/context.ts';
import type { Wait } from '../context/observation.ts';
import { activeRelease, trackedWorkloadOf, type TrackedWorkload } from '../context/releases.ts';
import { iso } from '../context/time.ts';
import { windowEndOf } from '../progress/releases.ts';
import { awaitsPreflight, type RolloutState } from '../progress/state.ts';

/** What the rollout is waiting for Kubernetes' own controllers to do. */
export function workloadWaits(rollout: RolloutState, context: PlanContext): Wait[] {
  if (rollout.failure || awaitsPreflight(rollout)) return [];
  return [...context.tracked.values()].flatMap((tracked) => waitFor(tracked, context) ?? []);
}

/** Says what to do about a failed release that the user began. */
export function describeStalledRelease(context: PlanContext): string | undefined {
  const stalled = context.tracked.values().find((tracked) => activeRelease(tracked, context)?.by === 'User');
  if (!stalled) return undefined;
  const { kind, metadata } = stalled.workload;
  const undo = `kubectl rollout undo ${kind.toLowerCase()}/${metadata.name}`;
  return `It came with a new template, so the rollout of ${kind} ${metadata.name} stays stalled. Correct the release, or take it back: helm rollback, or ${undo}`;
}

function waitFor(tracked: TrackedWorkload, context: PlanContext): Wait | undefined {
  const { rollsOut, update, current, paused, strategy, now } = context;
  const { obstacle, trouble, isRolledOut } = tracked.workload;
  const subject = describeWorkload(tracked.workload);
  const wait = (message: string, more?: Partial<Wait>): Wait => ({ reason: 'AwaitingWorkload', message, ...more });
  const isReleasing = activeRelease(tracked, context) !== undefined;
  if (rollsOut && update.id !== current.id && !isReleasing) {
    if (paused) return undefined;
    const end = windowEndOf(tracked, context);
    if (now < end) return wait(`${subject} rolls at ${iso(end)}, unless a new template comes first`, { until: end });
    return wait(`${subject} is about to roll`, { until: end + strategy.releaseWindowSeconds * 1000 });
  }
  const stuck = isReleasing || rollsOut ? [] : agentlessPastLimits(context);
  if (stuck.length > 0 && isRolledOut) {
    const { kind, metadata } = tracked.workload;
    const restart = `kubectl rollout restart ${kind.toLowerCase()}/${metadata.name}`;
    const why = 'a rollout would not keep to the partition, batches or priorities';
    return wait(`${listNames(stuck)} came without an agent, and ${why}. Run ${restart}`, { stalled: true });
  }
  // With no pod to count, the set would read Ready.
  if (trouble && !context.pods.some((pod) => isLive(pod.object) && trackedWorkloadOf(pod, context) === tracked))
    return wait(`${subject} has no pod: ${trouble}`, { stalled: true });
  if (isRolledOut || !(isReleasing || (rollsOut && !obstacle))) return undefined;
  if (trouble) return wait(`${subject} cannot go on: ${trouble}`, { stalled: true });
  return wait(`${subject} ${obstacle ?? `is replacing its pods${describeLostNode(tracked, context)}`}`);
}

/** A StatefulSet or a DaemonSet counts a pod on a lost node against its own limit, even one that is terminating. */
function describeLostNode(tracked: TrackedWorkload, context: PlanContext): string {
  if (tracked.workload.kind === 'Deployment') return '';
  const own = context.pods.filter((pod) => !pod.ready && trackedWorkloadOf(pod, context) === tracked);
  const lost = own.flatMap(({ object }) => object.spec?.nodeName ?? []).find((node) => isNodeLost(node, context));
  return lost ? `, and may wait for the lost node ${lost}` : '';
}

/** The pods that only a rollout could update, if there are more of them than the limits hold back anyway. */
function agentlessPastLimits({ pods, adoption, update, current, strategy }: PlanContext): string[] {
  if (!adoption || update.id === current.id || !holdsPodsBack(strategy)) return [];
  const live = pods.filter(({ object }) => isLive(object));
  const stuck = live.filter(({ agents, target }) => !agents && target && target.revision !== update.id);
  const held = live.length - quotaOf(strategy, lastAllowedBatch(strategy), live.length);
  return stuck.length > held ? stuck.map(({ name }) => name) : [];
}
