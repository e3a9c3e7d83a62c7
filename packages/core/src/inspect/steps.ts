import type { ConfigMapSet, Rollout } from '@configmapset/api';
import type { Pod } from '@configmapset/kube';
import { appContainerSpecs } from '../managed-pod/containers.ts';
import { failureWindowSeconds } from '../managed-pod/probes.ts';
import { peekPod } from './peek.ts';
import { batchAt, batchTotal, lastAllowedBatch, lastBatch } from '../limits.ts';

export interface StepRow {
  /** `canary`, or `batch` and its index. */
  name: string;
  state: 'Done' | 'Active' | 'Failed' | 'Queued' | 'Held';
  /** The batch's own size, summed over the groups. */
  pods?: number;
  soakSeconds?: number;
  gates?: string[];
}

/** The canary and the batches of the present rollout. One that is complete has none. */
export function stepsOf(
  { metadata, spec, status }: ConfigMapSet,
  groupSizes: readonly number[],
  pods: readonly Pod[] = [],
): StepRow[] {
  const { rollout } = status ?? {};
  if (!rollout || rollout.stage === 'Complete') return [];
  const strategy = spec.updateStrategy;
  const active = rollout.failure ? 'Failed' : 'Active';
  const total = (index: number): number => groupSizes.reduce((sum, size) => sum + batchTotal(strategy, index, size), 0);
  const stateOf = (index: number): StepRow['state'] => {
    if (index < rollout.batch || (index === rollout.batch && isPastBatch(rollout))) return 'Done';
    if (index === rollout.batch && rollout.canary.passed) return active;
    return index > lastAllowedBatch(strategy) ? 'Held' : 'Queued';
  };
  const batches = Array.from({ length: lastBatch(strategy) + 1 }, (_, index): StepRow => {
    const { soakSeconds, batchRolloutWebhooks } = batchAt(strategy, index);
    return {
      name: `batch ${index}`,
      state: stateOf(index),
      pods: total(index) - total(index - 1),
      soakSeconds,
      gates: batchRolloutWebhooks?.map(({ name }) => name),
    };
  });
  const { canary, failure, preflight } = rollout;
  if (strategy.canarySoakSeconds === 0 || canary.state === 'Skipped') return batches;
  const isAhead = preflight?.state === 'Running' || preflight?.state === 'Failed' || (canary.awaitsPod && !failure);
  const state = canary.passed ? 'Done' : isAhead ? 'Queued' : active;
  const sample = canary.passed ? undefined : (pods.find((pod) => pod.metadata.name === canary.pod) ?? pods[0]);
  const soakSeconds = strategy.canarySoakSeconds ?? (sample && soakByProbes(sample, metadata.name));
  return [{ name: 'canary', state, soakSeconds }, ...batches];
}

function soakByProbes(pod: Pod, set: string): number {
  return failureWindowSeconds(appContainerSpecs(pod), peekPod(pod, set).update?.disrupts);
}

function isPastBatch({ stage }: Rollout): boolean {
  return stage === 'BetweenBatches' || stage === 'Finalizing';
}
