// A pod of the adopted app, as the scheduler and kubelet would report it.
import { isCanaryGate, isConditionTrue } from '@configmapset/api';
import type { ContainerStatus, Pod } from '@configmapset/kube';

const START_SECONDS = 2;
const LATE_CRASH_SECONDS = 6;
const BACK_OFF_SECONDS = 10;

export interface AppPod {
  object: Pod;
  /** The name of the template that its workload made it from. */
  hash: string;
  /** Its image, file and Secret, once it has started. */
  runs?: string;
  startedAt?: number;
  /** Its node has gone for good. */
  isLost?: boolean;
}

export function isReady({ object }: AppPod): boolean {
  return isConditionTrue(object.status, 'Ready');
}

/**
 * What it runs decides how it does. `crash` exits at once, `late` serves for a moment first, and `hang` never turns
 * ready. The image `strict` and the file `strict` each crash without the other.
 */
export function behaviourOf(runs: string): 'good' | 'crash' | 'late' | 'hang' {
  if (runs.split('strict').length === 2) return 'crash';
  return (['crash', 'late', 'hang'] as const).find((word) => runs.includes(word)) ?? 'good';
}

export const LOST_NODE = 'lost';

/** As the node controller marks it. */
export function loseNode(pod: AppPod, now: number): void {
  const { spec, status } = pod.object;
  pod.isLost = true;
  if (spec) spec.nodeName = LOST_NODE;
  for (const condition of status?.conditions ?? [])
    if (condition.type === 'Ready') Object.assign(condition, { status: 'False', lastTransitionTime: iso(now) });
}

/** @param read gives what the pod would run if it started now */
export function runPod(pod: AppPod, now: number, read: () => string): void {
  const { spec, status } = pod.object;
  if (!spec || spec.schedulingGates?.length || pod.isLost) return;
  spec.nodeName = 'node';
  pod.startedAt ??= now;
  pod.runs ??= read();
  const container = containerStatus(behaviourOf(pod.runs), pod.startedAt, now);
  const isOpen = (spec.readinessGates ?? []).every(({ conditionType }) => isConditionTrue(status, conditionType));
  const condition = (type: string, holds: boolean): NonNullable<NonNullable<Pod['status']>['conditions']>[number] => {
    const before = status?.conditions?.find((each) => each.type === type);
    const value = holds ? 'True' : 'False';
    const lastTransitionTime = before?.status === value ? before.lastTransitionTime : iso(now);
    return {
      type,
      status: value,
      lastTransitionTime,
      reason: container.ready && !holds ? 'ReadinessGatesNotReady' : undefined,
    };
  };
  pod.object.status = {
    phase: 'Running',
    startTime: iso(pod.startedAt),
    containerStatuses: [container],
    conditions: [
      ...(status?.conditions ?? []).filter(({ type }) => isCanaryGate(type)),
      condition('ContainersReady', container.ready),
      condition('Ready', container.ready && isOpen),
    ],
  };
}

export function iso(time: number): string {
  return new Date(time).toISOString();
}

function containerStatus(behaviour: ReturnType<typeof behaviourOf>, firstStart: number, now: number): ContainerStatus {
  const life = { good: Infinity, hang: Infinity, crash: 1, late: LATE_CRASH_SECONDS }[behaviour] * 1000;
  const period = life + BACK_OFF_SECONDS * 1000;
  const restartCount = Math.floor((now - firstStart) / period);
  const startedAt = restartCount === 0 ? firstStart : firstStart + restartCount * period;
  const exitOf = (at: number): ContainerStatus['state'] => ({
    terminated: { exitCode: 1, startedAt: iso(at), finishedAt: iso(at + life) },
  });
  const isRunning = now < startedAt + life;
  return {
    name: 'main',
    image: '',
    imageID: '',
    restartCount,
    ready: isRunning && behaviour !== 'hang' && now >= startedAt + START_SECONDS * 1000,
    state: isRunning ? { running: { startedAt: iso(startedAt) } } : exitOf(startedAt),
    lastState: restartCount > 0 ? exitOf(startedAt - period) : undefined,
  };
}
