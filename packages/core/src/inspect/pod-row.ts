import type { ConfigMapSet } from '@configmapset/api';
import type { Pod } from '@configmapset/kube';
import type { Step } from '../managed-pod/record.ts';
import { STARTING_REASONS } from '../pod.ts';
import { peekCopies, peekPod, type PodPeek } from './peek.ts';

/** A phase that this release does not know is a step that a later controller wrote. */
export type Phase =
  | Exclude<Step, 'Done'>
  | 'Verified'
  | 'Updated'
  | 'Stable'
  | 'Outdated'
  | 'Soaking'
  | 'Starting'
  | 'Unready'
  | 'Gated'
  | 'Unscheduled'
  | 'Uninjected'
  | (string & {});

export interface PodRow {
  name: string;
  /** The revision that it has, or is on its way to. */
  revision?: string;
  phase: Phase;
  ready: boolean;
  /** It has confirmed updateRevision. */
  updated: boolean;
  /** Its values of `matchLabelKeys`. */
  group?: string;
  node?: string;
  createdAt?: string;
  error?: string;
}

export function podRow(pod: Pod, set: ConfigMapSet): PodRow {
  const peek = peekPod(pod, set.metadata.name);
  const { name, labels = {}, creationTimestamp } = pod.metadata;
  if (set.spec.workloadRef && !peek.agents) Object.assign(peek, peekCopies(pod, set));
  const phase = phaseOf(peek, set);
  const isUnderWay = peek.update !== undefined && peek.update.step !== 'Done';
  return {
    name,
    revision: isUnderWay ? peek.update?.to : peek.target?.revision,
    phase,
    ready: peek.ready && !peek.gates.readiness,
    updated:
      peek.confirmed !== undefined &&
      (peek.ready || peek.agents !== undefined) &&
      peek.target?.revision === set.status?.updateRevision,
    group: set.spec.updateStrategy.matchLabelKeys?.map((key) => `${key}=${labels[key] ?? ''}`).join(','),
    node: pod.spec?.nodeName,
    createdAt: creationTimestamp,
    error: peek.error ?? (peek.ready ? undefined : containerTrouble(pod, phase === 'Unready')),
  };
}

function phaseOf(peek: PodPeek, { spec, status }: ConfigMapSet): Phase {
  const { object: pod, name, agents, target, update, confirmed, ready } = peek;
  if (!agents?.sidecar && !(spec.workloadRef && target)) return 'Uninjected';
  if (peek.gates.scheduling) return 'Gated';
  if (!pod.spec?.nodeName) return 'Unscheduled';
  if (update && update.step !== 'Done') return update.step;
  if (peek.error !== undefined && !confirmed) return 'Failed';
  // Under Rollout a new pod is the update, so one that has yet to turn Ready is no news.
  const isOnTrial = !agents && target?.revision !== status?.currentRevision && !status?.rollout?.failure;
  if (!ready && (pod.status?.phase === 'Pending' || isOnTrial)) return 'Starting';
  if (!ready) return isComingBack(peek) ? 'Returning' : 'Unready';
  if (!confirmed) return 'Publishing';
  if (target?.revision !== status?.updateRevision)
    return target?.revision === status?.currentRevision ? 'Stable' : 'Outdated';
  const { canary, failure } = status?.rollout ?? {};
  if (canary?.pod === name && !canary.passed && canary.state !== 'Updating' && !failure) return 'Soaking';
  return confirmed.verified ? 'Verified' : 'Updated';
}

/** An update has just ended, and the probes have yet to pass. */
function isComingBack({ object: pod, update, readyAt }: PodPeek): boolean {
  if (!update || readyAt > update.stepAt || containerTrouble(pod, false)) return false;
  return update.wasHealthy || (pod.status?.containerStatuses ?? []).every(({ ready }) => ready);
}

/** @param unexplained nothing that the rollout does accounts for the pod's being unready */
function containerTrouble({ status }: Pod, unexplained: boolean): string | undefined {
  const containers = [...(status?.initContainerStatuses ?? []), ...(status?.containerStatuses ?? [])];
  for (const { name, state, lastState } of containers) {
    const reason = state?.waiting?.reason;
    const exitCode = (state?.terminated ?? lastState?.terminated)?.exitCode;
    const exit = exitCode ? ` (exit code ${exitCode})` : '';
    if (reason && !STARTING_REASONS.includes(reason)) return `container ${name}: ${reason}${exit}`;
    if (state?.terminated && exit && (unexplained || status?.phase === 'Pending'))
      return `container ${name} stopped${exit}`;
  }
  const unready = unexplained ? containers.find(({ ready }) => !ready) : undefined;
  return unready && `container ${unready.name} is not ready`;
}
