// The strategy of `ReStart`: once the agent has published the files, the named containers are restarted in place.
import { shortHash } from '@configmapset/api';
import type { Container, ContainerStatus } from '@configmapset/kube';
import { actualEffect } from '@configmapset/protocol';
import { isAgent } from '../../agents.ts';
import { respell } from '../../image.ts';
import { appContainerOf } from '../../managed-pod/containers.ts';
import { effectTypeOf, type ManagedPod } from '../../managed-pod/managed-pod.ts';
import { isUnfinished, type PodUpdate } from '../../managed-pod/record.ts';
import { startedAt, STARTING_REASONS, statusOf } from '../../pod.ts';
import type { PlanContext } from '../context/context.ts';
import type { Query, Wait } from '../context/observation.ts';
import { wholeSecond } from '../context/time.ts';
import { digestOf, methodOf, restartableContainers } from '../pick/method.ts';
import { amendRecord, type PodAction, type TargetedPod } from './action.ts';
import { abandonUpdate, confirmTarget, failTarget } from './finish.ts';

/**
 * A container may have started this long before the pod's status shows it. No evidence can replace the wait, since
 * kubelet writes nothing to say that a container has still not started, nor which spec it started one from.
 */
const STATUS_LAG_MS = 3000;

export function hasStartedSince(pod: ManagedPod, publishedAt: number): boolean {
  const containers = effectTypeOf(pod) === 'Recreate' ? pod.named : restartableContainers(pod);
  return containers.every(({ name }) => (startedAt(statusOf(pod.object, name)) ?? Infinity) >= publishedAt);
}

/**
 * Sees to it that every named container has started since the files were published. The request and its record
 * are one write, so whichever replica goes on from here restarts nothing twice.
 */
export function restartContainers(pod: TargetedPod, update: PodUpdate, context: PlanContext): PodAction {
  const { publishedAt = context.now, requested = {}, method, doubtfulUntil = 0 } = update.restart ?? {};
  const stale: Container[] = [];
  const awaited: string[] = [];
  let unstarted = false;
  for (const container of restartableContainers(pod)) {
    const status = statusOf(pod.object, container.name);
    const started = startedAt(status);
    if (Object.hasOwn(requested, container.name)) {
      // Start times are whole seconds, so one in the very second of the publication could lie on either side of it.
      const isNew = status?.containerID !== requested[container.name] && (started ?? 0) >= wholeSecond(publishedAt);
      if (!isNew) awaited.push(container.name);
    } else if (started === undefined) unstarted = true;
    else if (started < publishedAt) stale.push(container);
  }

  if (awaited.length > 0) {
    const query = method === 'ContainerRecreateRequest' ? recreateQuery(pod, requested) : undefined;
    const result = query && context.queryResults.get(query.key);
    if (result?.kind === 'failed') return failTarget(pod, result.message, context);
    const detail = result?.kind === 'trouble' ? `: ${result.message}` : '';
    return {
      query,
      wait: { reason: 'Restarting', message: `pod ${pod.name} is restarting ${awaited.join(' and ')}${detail}` },
    };
  }
  // kubelet may serve two requests with one restart or with two, and a crash could then not be told from either.
  if (stale.some(({ name }) => isRestartingForOtherSet(pod, name)))
    return { wait: { reason: 'Restarting', message: `pod ${pod.name} is restarting for another ConfigMapSet` } };
  if (stale.length > 0) return requestRestart(pod, update, stale, context);

  const starting: Wait = { reason: 'Restarting', message: `pod ${pod.name} is starting` };
  if (unstarted && isAboutToStart(pod)) return { wait: starting };
  const until = Math.max(unstarted ? update.stepAt + STATUS_LAG_MS : 0, doubtfulUntil);
  if (context.now < until) return { wait: { ...starting, until } };
  return confirmTarget(pod, update, { verified: false, publishedAt }, context);
}

/** Nothing stands in the way of its containers, so their start times will soon show which files they have. */
function isAboutToStart({ object }: ManagedPod): boolean {
  const isThrough = ({ name, restartPolicy }: Container): boolean => {
    const { state, ready } = statusOf(object, name) ?? {};
    return restartPolicy === 'Always' ? ready === true : state?.terminated?.exitCode === 0;
  };
  const others = object.spec?.initContainers?.filter((container) => !isAgent(container)) ?? [];
  const isStuck = ({ state }: ContainerStatus): boolean =>
    state?.waiting !== undefined && !STARTING_REASONS.includes(state.waiting.reason ?? '');
  return others.every(isThrough) && !object.status?.containerStatuses?.some(isStuck);
}

function isRestartingForOtherSet({ otherSets, object }: ManagedPod, container: string): boolean {
  const running = statusOf(object, container)?.containerID ?? '';
  return otherSets.some(
    ({ update }) => update?.step === 'Restarting' && update.restart?.requested[container] === running,
  );
}

function requestRestart(pod: TargetedPod, update: PodUpdate, containers: Container[], context: PlanContext): PodAction {
  const method = methodOf(pod, actualEffect(pod.target), context);
  if (method.kind !== 'Restart') return abandonUpdate(pod);

  const requested: Record<string, string> = {};
  const restartCounts = { ...update.restartCounts };
  const images: Record<string, string> = {};
  // An update that was overtaken, ours or another set's, may have asked for a restart that is yet to come.
  const updates = [update, ...pod.otherSets.map((other) => other.update).filter(isUnfinished)];
  for (const container of containers) {
    const status = statusOf(pod.object, container.name);
    requested[container.name] = status?.containerID ?? '';
    const asked = updates.map((each) => each?.restartCounts[container.name] ?? 0);
    // kubelet may start a container that has exited before it sees our request, and then stop it again.
    restartCounts[container.name] = Math.max(appContainerOf(container, pod.object).restartCount, ...asked) + 1;
    const digest = method.by === 'Image' && digestOf(pod, container);
    if (digest) images[container.name] = respell(container.image ?? '', digest, nonceOf(pod, requested));
  }
  // kubelet may be starting a container already: one that is down, or one for an update that was overtaken. It syncs a
  // pod step by step, so if the hold ends only after it has seen this request, the pod stays out until the last start.
  const mayBeStarting = containers.some(({ name }) => {
    const { ready, restartCount = 0 } = statusOf(pod.object, name) ?? {};
    return !update.wasHealthy || !ready || (restartCounts[name] ?? 0) > restartCount + 1;
  });
  const restarting: PodUpdate = {
    ...update,
    restartCounts,
    restart: {
      publishedAt: update.restart?.publishedAt ?? context.now,
      method: method.by,
      requested: { ...update.restart?.requested, ...requested },
      doubtfulUntil: mayBeStarting ? context.now + STATUS_LAG_MS : undefined,
    },
  };
  const message = `Restarting ${Object.keys(requested).join(' and ')} for revision ${update.to} (method ${method.by})`;
  const event = { type: 'Normal', reason: 'Restarting', message } as const;
  return { change: { ...amendRecord(pod, { hold: true, move: restarting }), images, event } };
}

function nonceOf({ uid, target }: TargetedPod, requested: Record<string, string>): string {
  return shortHash([uid, target.id, ...Object.values(requested)].join('/'), 12);
}

function recreateQuery(pod: TargetedPod, requested: Record<string, string>): Query {
  const name = `cms-${nonceOf(pod, requested)}`;
  return { kind: 'recreate', key: `recreate/${name}`, pod: pod.object, name, containers: Object.keys(requested) };
}
