import { findCondition, type Baseline } from '@configmapset/api';
import { cannotStart, type AppContainer } from '../../managed-pod/containers.ts';
import { lastStartOf, type ManagedPod } from '../../managed-pod/managed-pod.ts';
import type { PlanContext } from '../context/context.ts';
import { EVIDENCE_MS, nextOf, ROUNDING_MS } from '../context/time.ts';

/**
 * How the app is doing, by its own containers. `crashing` < `unready` < `ready` can be compared. The other two cannot:
 * - `starting`: not ready yet, and within what its own probes allow.
 * - `unreachable`: it has no node, its node is lost, or kubelet cannot create one of its containers.
 */
export type Health = ContainerHealth['health'] | 'starting' | 'unreachable';

export type ContainerHealth = NonNullable<Baseline['containers']>[number];

export interface PodHealth {
  health: Health;
  unreachable?: 'Unscheduled' | 'NodeLost' | 'CannotStart';
  /** In the order of `containers`. */
  containerHealth: ContainerHealth[];
  /** When time alone will change one of the above. */
  healthChangesAt?: number;
}

export function classifyHealth(pod: ManagedPod, context: PlanContext): PodHealth {
  const { now } = context;
  const containerHealth = pod.containers.map((container) => healthOf(container, pod, now));
  const unreachable = whyUnreachable(pod, context);
  if (unreachable) return { health: 'unreachable', unreachable, containerHealth };

  const healthChangesAt = isLooping(containerHealth) ? nextOf(pod.containers.map(outlivesLoopAt), now) : undefined;
  if (containerHealth.every(({ health }) => health === 'ready'))
    return { health: 'ready', containerHealth, healthChangesAt };
  if (containerHealth.some(({ health }) => health === 'crashing'))
    return { health: 'crashing', containerHealth, healthChangesAt };
  const until = startingUntil(pod);
  return now < until
    ? { health: 'starting', containerHealth, healthChangesAt: until }
    : { health: 'unready', containerHealth };
}

/** Some container is in a crash loop, though it may be ready at this moment. */
export function isLooping(containers: readonly ContainerHealth[]): boolean {
  return containers.some(({ exits }) => exits === 'repeated');
}

/** Its app is ready, and not just for a moment of a crash loop. */
export function isUp({ health, containerHealth }: PodHealth): boolean {
  return health === 'ready' && !isLooping(containerHealth);
}

/** False for a pod that is out of reach or on its first start: how it would fare without an update is not known. */
export function hasShownHealth({ health, containers, containerHealth }: ManagedPod & PodHealth): boolean {
  if (health === 'unreachable') return false;
  if (containerHealth.some(({ exits }) => exits !== 'none')) return true;
  return health !== 'starting' && containers.every(({ startedAt }) => startedAt !== undefined);
}

/** How often the container has exited without being asked to, since any set last updated the pod. */
export function unaskedExits({ name, restartCount }: AppContainer, { update, otherSets }: ManagedPod): number {
  let expected = update?.restartCounts[name] ?? 0;
  for (const other of otherSets) expected = Math.max(expected, other.update?.restartCounts[name] ?? 0);
  return Math.max(0, restartCount - expected);
}

export function hasNeverServed({ ready, readyAt, object, createdAt }: ManagedPod): boolean {
  return (
    !ready && readyAt <= (object.status?.startTime ? Date.parse(object.status.startTime) : createdAt) + ROUNDING_MS
  );
}

/**
 * The pod is Ready, no container has exited of late, and its last turning Ready is explained by its start or by an
 * update. A pod that has flapped looks just as Ready, and its next flap must not be blamed on a revision.
 */
export function isSteadilyReady(pod: ManagedPod & PodHealth, now: number): boolean {
  const { ready, readyAt, update, otherSets, containers, containerHealth, record } = pod;
  if (!ready || containerHealth.some(({ exits }) => exits !== 'none')) return false;
  if (readyAt < now - EVIDENCE_MS) return true;

  const allowanceMs = Math.max(...containers.map(({ startAllowanceMs }) => startAllowanceMs));
  const startupMs = record?.startupSeconds === undefined ? allowanceMs : record.startupSeconds * 1000;
  const explanations = [update, ...otherSets.map((other) => other.update)].flatMap((each) =>
    each && (each.disrupts || !each.wasHealthy) ? each.stepAt + startupMs + allowanceMs : [],
  );
  // An update replaces the record of the one before, which may have been the explanation.
  if (update?.baseline?.steadilyReady) explanations.push(update.startedAt);
  const wasFlapping = update?.baseline?.steadilyReady === false && update.startedAt > now - EVIDENCE_MS;
  return !wasFlapping && readyAt <= Math.max(lastStartOf(containers) + startupMs + ROUNDING_MS, ...explanations);
}

/** When the pod's node last came back, if that was after the pod had started on it. */
export function nodeReturnedAt(pod: ManagedPod, context: PlanContext): number {
  const { object, createdAt } = pod;
  const returnedAt = nodeChangedAt(pod, context);
  return returnedAt > (object.status?.startTime ? Date.parse(object.status.startTime) : createdAt) ? returnedAt : 0;
}

/** When the pod's node was last lost, or came back. 0 if that is not known. */
export function nodeChangedAt({ object }: ManagedPod, context: PlanContext): number {
  const time = findCondition(context.node(object.spec?.nodeName ?? '')?.status, 'Ready')?.lastTransitionTime;
  return time ? Date.parse(time) : 0;
}

export function isNodeLost(name: string, context: PlanContext): boolean {
  return findCondition(context.node(name)?.status, 'Ready')?.status !== 'True';
}

function whyUnreachable({ object, ready }: ManagedPod, context: PlanContext): PodHealth['unreachable'] {
  if (ready) return undefined;
  if (!object.spec?.nodeName) return 'Unscheduled';
  if (isNodeLost(object.spec.nodeName, context)) return 'NodeLost';
  return cannotStart(object) ? 'CannotStart' : undefined;
}

function healthOf(container: AppContainer, pod: ManagedPod, now: number): ContainerHealth {
  const { name, ready, exited } = container;
  const exits = recentExits(container, pod, now);
  return { name, health: ready ? 'ready' : exited || exits === 'repeated' ? 'crashing' : 'unready', exits };
}

/** kubelet remembers only the last exit, so what the baseline of a recent update knew is carried over. */
function recentExits(container: AppContainer, pod: ManagedPod, now: number): ContainerHealth['exits'] {
  const { lastExit, exited, name } = container;
  if (!lastExit || (!exited && lastExit.at < now - EVIDENCE_MS)) return 'none';
  let earlier = 0;
  for (const { update } of [pod, ...pod.otherSets]) {
    if (!update || update.startedAt < now - EVIDENCE_MS) continue;
    const exits = update.baseline?.containers?.find((each) => each.name === name)?.exits ?? 'none';
    earlier = Math.max(earlier, { none: 0, one: 1, repeated: 2 }[exits]);
  }
  const count = earlier + unaskedExits(container, pod);
  if (count === 0) return 'none';
  const ranBriefly = lastExit.at - lastExit.startedAt < EVIDENCE_MS;
  return count >= 2 && ranBriefly && now < (outlivesLoopAt(container) ?? Infinity) ? 'repeated' : 'one';
}

/** A crash loop is over once the running instance has lived twice as long as the one before it. */
function outlivesLoopAt({ lastExit, exited, startedAt = 0 }: AppContainer): number | undefined {
  if (exited || !lastExit) return undefined;
  return startedAt + ROUNDING_MS + 2 * (lastExit.at - lastExit.startedAt + ROUNDING_MS);
}

/** A pod that has been Ready since its containers started, or whose agent has given up, is not starting. */
function startingUntil(pod: ManagedPod): number {
  const { containers, readyAt, createdAt, record } = pod;
  const lastStart = lastStartOf(containers);
  if (record?.error !== undefined || (readyAt > lastStart && !hasNeverServed(pod))) return 0;
  // One that has yet to start waits for its image or an init container, for which no probe sets a limit.
  const waitingSince = Math.max(createdAt, readyAt, lastStart);
  const limits = containers.map(({ ready, startedAt = waitingSince, startAllowanceMs }) =>
    ready ? 0 : startedAt + ROUNDING_MS + startAllowanceMs,
  );
  return Math.max(...limits);
}
