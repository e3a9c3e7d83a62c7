// The limits of an update strategy, each for one group of pods.
import type { Batch, Rollout, UpdateStrategy } from '@configmapset/api';
import type { Pod } from '@configmapset/kube';

/** Pods with the same key share a partition, batches and `maxUnavailable`. */
export function groupKey({ metadata: { labels = {} } }: Pod, { matchLabelKeys = [] }: UpdateStrategy): string {
  return matchLabelKeys.map((key) => (Object.hasOwn(labels, key) ? `${key}=${labels[key]}` : `!${key}`)).join(',');
}

/** A number of pods, or a percentage of `size`. It multiplies first: 0.07 * 100 is more than 7. */
export function scaled(amount: number | string, size: number, round = Math.ceil): number {
  return typeof amount === 'number' ? amount : round((Number.parseInt(amount, 10) * size) / 100);
}

/** `max(1, maxUnavailable)`. Of 10 pods, 25% are 3, and 1% is 1. */
export function maxUnavailableOf(strategy: UpdateStrategy, size: number): number {
  return Math.max(1, scaled(strategy.maxUnavailable, size));
}

/** How many pods may be unwell by chance: 2%, rounded down. That is none of 49 pods, 1 of 50, and 10 of 500. */
export function noiseAllowance(size: number): number {
  return Math.floor(size / 50);
}

export function hasPartition({ partition }: UpdateStrategy): boolean {
  return scaled(partition, 1) > 0;
}

/** How many pods the partition lets through: `size - partition`. Of 10 pods, a partition of 25% lets 7 through. */
export function partitionQuota(strategy: UpdateStrategy, size: number): number {
  return Math.max(0, size - scaled(strategy.partition, size));
}

export function lastBatch({ rolloutPlan }: UpdateStrategy): number {
  return (rolloutPlan?.rolloutBatches?.length || rolloutPlan?.numBatches || 1) - 1;
}

export function holdsPodsBack(strategy: UpdateStrategy): boolean {
  return hasPartition(strategy) || lastBatch(strategy) > 0 || strategy.priorityStrategy !== undefined;
}

export function batchAt({ rolloutPlan }: UpdateStrategy, index: number): Batch {
  return rolloutPlan?.rolloutBatches?.[index] ?? {};
}

export function lastAllowedBatch(strategy: UpdateStrategy): number {
  return Math.min(lastBatch(strategy), strategy.rolloutPlan?.batchPartition ?? Infinity);
}

/** The last batch whose pods may move now; -1 before the first. */
export function openBatch(strategy: UpdateStrategy, { stage, batch }: Pick<Rollout, 'stage' | 'batch'>): number {
  const reached = stage === 'Initializing' || stage === 'BeforeBatch' ? batch - 1 : batch;
  return Math.min(reached, lastAllowedBatch(strategy));
}

/** How many pods are in the batches up to and including `index`. Of 11 pods, `[1, 30%, rest]` gives 1, 5 and 11. */
export function batchTotal(strategy: UpdateStrategy, index: number, size: number): number {
  const last = lastBatch(strategy);
  if (index >= last) return size;
  const even = Math.max(1, Math.floor(size / (last + 1)));
  let total = 0;
  for (let batch = 0; batch <= index; batch++) total += scaled(batchAt(strategy, batch).replicas ?? even, size);
  return Math.min(total, size);
}

/**
 * How many pods may have the update once the batches up to `index` have rolled: the smaller of the two limits. With
 * the batches above and a partition of 8, that is 1, 3 and 3.
 */
export function quotaOf(strategy: UpdateStrategy, index: number, size: number): number {
  return Math.min(partitionQuota(strategy, size), batchTotal(strategy, index, size));
}
