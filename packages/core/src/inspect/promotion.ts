import type { ConfigMapSet } from '@configmapset/api';
import { hasPartition, lastAllowedBatch, lastBatch } from '../limits.ts';
import { standingOf } from './standing.ts';

/** One brake of the spec, and the merge patch on `updateStrategy` that releases it. */
export interface Release {
  patch: object;
  description: string;
}

/** What lets a rollout take its next step, or with `full` all of them. Soaks, gates and metrics always stay. */
export function promotionOf(set: ConfigMapSet, full: boolean): Release[] {
  const strategy = set.spec.updateStrategy;
  const pause = strategy.paused && { patch: { paused: false }, description: 'resumed' };
  const partition = hasPartition(strategy) && {
    patch: { partition: 0 },
    description: `partition ${strategy.partition} is now 0`,
  };
  // A batchPartition that was lowered has undone nothing, so the next batch is the one after the rollout's.
  const next = Math.max(lastAllowedBatch(strategy), set.status?.currentBatch ?? 0) + 1;
  const batchPartition = full ? null : Math.min(next, lastBatch(strategy));
  const batch = lastAllowedBatch(strategy) < lastBatch(strategy) && {
    patch: { rolloutPlan: { batchPartition } },
    description: `batchPartition ${lastAllowedBatch(strategy)} is now ${batchPartition ?? 'removed'}`,
  };
  const brakes = standingOf(set).reason === 'AtPartition' ? [pause, partition, batch] : [pause, batch, partition];
  return brakes.filter((brake) => brake !== false).slice(0, full ? undefined : 1);
}
