// A stray's replacement may be a stray too. It is then replaced ever less often, so that the workload does not churn.
import { cannotStart } from '../../managed-pod/containers.ts';
import type { ManagedPod } from '../../managed-pod/managed-pod.ts';
import { listNames } from '../../pod.ts';
import type { PlanContext } from '../context/context.ts';
import type { Wait } from '../context/observation.ts';
import { hasPresentTemplate, trackedWorkloadOf, type TrackedWorkload } from '../context/releases.ts';
import { iso, wholeSecond } from '../context/time.ts';

const REPEAT_MS = { first: 20_000, longest: 600_000 };

/** kubelet cannot start a pod whose spec names a copy that is gone for good, whatever its target says. */
export function lacksCopy({ delivery, target, object }: ManagedPod, { adoption }: PlanContext): boolean {
  if (!adoption?.lost.has(delivery?.revision ?? target?.revision ?? '')) return false;
  const { initContainerStatuses = [], containerStatuses = [] } = object.status ?? {};
  return cannotStart(object) || ![...initContainerStatuses, ...containerStatuses].some(({ state }) => state?.running);
}

/** Its replacement is no better if the API server cannot reach the webhook, or if it gets an old template or lost copies. */
export function mayComeBack(pod: ManagedPod, { workload }: TrackedWorkload, context: PlanContext): boolean {
  if (lacksCopy(pod, context)) return true;
  if (!pod.target) return pod.copies.length === 0;
  return pod.target.revision === context.current.id && !hasPresentTemplate(pod, workload);
}

export function hasComeBack(pod: ManagedPod, tracked: TrackedWorkload, context: PlanContext): boolean {
  return isNewerThanReplacement(pod, tracked) && mayComeBack(pod, tracked, context);
}

export function hasReplacement(pods: readonly ManagedPod[], tracked: TrackedWorkload, context: PlanContext): boolean {
  return pods.some((pod) => isNewerThanReplacement(pod, tracked) && trackedWorkloadOf(pod, context) === tracked);
}

function isNewerThanReplacement({ createdAt }: ManagedPod, { status }: TrackedWorkload): boolean {
  return status.replacedAt !== undefined && createdAt >= wholeSecond(Date.parse(status.replacedAt));
}

/** One that comes back may just have met a second outage, so the wait starts short, and doubles with each repeat. */
export function withoutRepeats(
  found: readonly ManagedPod[],
  tracked: TrackedWorkload,
  context: PlanContext,
): { strays: ManagedPod[]; waits: Wait[] } {
  const replacedAt = Date.parse(tracked.status.replacedAt ?? iso(0));
  const until = replacedAt + Math.min(REPEAT_MS.first * 2 ** (tracked.status.repeats ?? 0), REPEAT_MS.longest);
  const repeats = found.filter((pod) => context.now < until && hasComeBack(pod, tracked, context));
  const strays = found.filter((pod) => !repeats.includes(pod));
  if (repeats.length === 0) return { strays, waits: [] };
  const message =
    `${listNames(repeats.map(({ name }) => name))} came back without the right revision, and will be replaced ` +
    `again at ${iso(until)}. Check that the API server can reach the webhook`;
  return { strays, waits: [{ reason: 'AwaitingWorkload', message, until, stalled: true }] };
}
