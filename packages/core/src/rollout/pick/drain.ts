import { EFFECT_DEFAULTS, type ConfigMapSet, type LifecycleHook } from '@configmapset/api';
import type { Pod, Service } from '@configmapset/kube';
import { matchesSelector } from '@configmapset/kube/selector';
import type { ManagedPod } from '../../managed-pod/managed-pod.ts';
import type { PlanContext } from '../context/context.ts';
import { restartableContainers, type UpdateMethod } from './method.ts';

const DEFAULT_TERMINATION_GRACE_SECONDS = 30;

/**
 * How long a pod that is drained must have been unready before its files change. Nothing where no proxy sends it
 * requests, so that the update need not even wait for it to turn unready.
 *
 * With the default of 5 s, a container whose preStop hook sleeps for 3 s gets 2 s.
 */
export function gracePeriodSecondsOf(
  pod: ManagedPod,
  method: UpdateMethod,
  hook: LifecycleHook | undefined,
  { set, services }: Pick<PlanContext, 'set' | 'services'>,
): number | undefined {
  if (method.kind !== 'Restart' || !mayShortenDrain(hook, set))
    return set.spec.effectPolicy.restart?.gracePeriodSeconds ?? EFFECT_DEFAULTS.gracePeriodSeconds;
  const { object, update } = pod;
  // Being drained may itself have cost the pod the label that its Service selects.
  const isBeingDrained = update?.step === 'Draining' || update?.step === 'Drained';
  if (!isBeingDrained && services?.().every((service) => !mayRouteTo(service, object))) return undefined;

  // Only kubelet is known to run every kind of hook, and it cuts one short at the end of the pod's grace period.
  const limit =
    method.by === 'Image' ? (object.spec?.terminationGracePeriodSeconds ?? DEFAULT_TERMINATION_GRACE_SECONDS) : 0;
  // A hook that runs the command `sleep` does not count: where the image lacks that, it fails at once.
  const sleeps = restartableContainers(pod).map(({ lifecycle }) => lifecycle?.preStop?.sleep?.seconds ?? 0);
  const asleep = Math.min(limit, ...sleeps);
  return Math.max(0, EFFECT_DEFAULTS.gracePeriodSeconds - asleep);
}

/**
 * kubelet takes up to a second over a write that follows another. So the files are published that much before the end
 * of the drain, and the restart is acted on at once.
 */
export function publishLeadMs(method: UpdateMethod, hook: LifecycleHook | undefined, set: ConfigMapSet): number {
  return method.kind === 'Restart' && mayShortenDrain(hook, set) ? 1200 : 0;
}

/** Not where the set says how long it takes. And whoever has a lifecycle hook may route to the pod in a way of their own. */
function mayShortenDrain(hook: LifecycleHook | undefined, { spec }: ConfigMapSet): boolean {
  return spec.effectPolicy.restart?.gracePeriodSeconds === undefined && !hook;
}

/** Somebody else writes the endpoints of a Service with no selector, and may list any pod. */
function mayRouteTo({ metadata, spec }: Service, pod: Pod): boolean {
  const isApiServer = metadata.namespace === 'default' && metadata.name === 'kubernetes';
  if (isApiServer || spec?.type === 'ExternalName') return false;
  return matchesSelector({ matchLabels: spec?.selector }, pod.metadata.labels);
}
