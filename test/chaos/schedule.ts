// All that a seed decides. How it plays out also depends on the cluster's timing.
import { Random } from '@configmapset/core/random';
import type { Change } from './app.ts';
import { type Fault, faults } from './faults/index.ts';

export interface Size {
  faults: number;
  pods: number;
  seed: number;
}

/** The first round has each fault once. */
export function faultsFor(size: Size): { fault: Fault; roll: number; pauseMs: number }[] {
  const random = new Random(size.seed);
  const weighted = faults.flatMap((fault) => Array.from({ length: fault.weight }, () => fault));
  const order = shuffled(faults, random);
  while (order.length < size.faults) order.push(...shuffled(weighted, random));
  return order.slice(0, size.faults).map((fault) => ({
    fault,
    roll: random.between(0, 2 ** 30),
    pauseMs: random.between(1000, 1000 + size.pods * 280),
  }));
}

/** They have no end. Many come before the one before them has finished. */
export function* changesFor({ pods, seed }: Size): Generator<{ change: Change; lifts: boolean; pauseMs: number }> {
  const random = new Random(~seed);
  const half = Math.floor(pods / 2);
  const round: Change[] = [
    { quality: 'good', effect: 'PostHook', partition: 0 },
    { quality: 'good', effect: 'PostHook', partition: 0 },
    { quality: 'good', effect: 'PostHook', partition: half },
    { quality: 'good', effect: 'ReStart', partition: 0 },
    { quality: 'good', effect: 'ReStart', partition: half + 1 },
    { quality: 'rejected', effect: 'PostHook', partition: 0 },
    { quality: 'sickly', effect: 'PostHook', partition: 0 },
    { quality: 'fatal', effect: 'ReStart', partition: 0 },
  ];
  for (;;) {
    for (const change of shuffled(round, random)) {
      const msPerPod = change.effect === 'ReStart' && change.quality === 'good' ? 2500 : 700;
      const lifts = change.partition > 0 && random.chance(0.5);
      yield { change, lifts, pauseMs: random.between(4000, 4000 + pods * msPerPod) };
    }
  }
}

function shuffled<T>(items: readonly T[], random: Random): T[] {
  const ranked = items.map((item) => ({ item, rank: random.next() }));
  return ranked.toSorted((a, b) => a.rank - b.rank).map(({ item }) => item);
}
