import type { Batch, Rollout, UpdateStrategy } from '@configmapset/api';

/** A number of pods, or a percentage of `size` rounded up. In integers: 0.07 * 100 is more than 7. */
export function scaled(amount: number | string, size: number): number {
  if (typeof amount === 'number') return amount;
  const hundredths = Number.parseInt(amount, 10) * size + 99;
  return (hundredths - (hundredths % 100)) / 100;
}

export function budgetOf(strategy: UpdateStrategy, size: number): number {
  return Math.max(1, scaled(strategy.maxUnavailable, size));
}

export function hasPartition({ partition }: UpdateStrategy): boolean {
  return scaled(partition, 1) > 0;
}

/** How many pods of a group the partition lets through. */
export function partitionQuota(strategy: UpdateStrategy, size: number): number {
  return Math.max(0, size - scaled(strategy.partition, size));
}

export function lastBatch({ rolloutPlan }: UpdateStrategy): number {
  return (rolloutPlan?.rolloutBatches?.length || rolloutPlan?.numBatches || 1) - 1;
}

export function batchAt({ rolloutPlan }: UpdateStrategy, index: number): Batch {
  return rolloutPlan?.rolloutBatches?.[index] ?? {};
}

export function lastAllowedBatch(strategy: UpdateStrategy): number {
  return Math.min(lastBatch(strategy), strategy.rolloutPlan?.batchPartition ?? Infinity);
}

/** The last batch whose pods may move now; -1 before the first. */
export function openBatch(strategy: UpdateStrategy, { stage, batch }: Rollout): number {
  const reached = stage === 'Initializing' || stage === 'BeforeBatch' ? batch - 1 : batch;
  return Math.min(reached, lastAllowedBatch(strategy));
}

/** How many pods of a group are in the batches up to and including `index`. */
export function batchTotal(strategy: UpdateStrategy, index: number, size: number): number {
  const last = lastBatch(strategy);
  if (index >= last) return size;
  const even = Math.max(1, Math.floor(size / (last + 1)));
  let total = 0;
  for (let batch = 0; batch <= index; batch++) total += scaled(batchAt(strategy, batch).replicas ?? even, size);
  return Math.min(total, size);
}

/** How many pods of a group may be on the update once the batches up to `index` have rolled. */
export function quotaOf(strategy: UpdateStrategy, index: number, size: number): number {
  return Math.min(partitionQuota(strategy, size), batchTotal(strategy, index, size));
}
