// All that a seed decides. How it plays out also depends on the cluster's timing.
import { Random } from '@configmapset/core/random';
import type { Fault } from './faults/index.ts';
import { type App, type Change, fleet } from './fleet.ts';

/** The first round has each fault once. */
export function faultsFor(
  kinds: readonly Fault[],
  count: number,
  seed: number,
): { fault: Fault; roll: number; pauseMs: number }[] {
  const random = new Random(seed);
  const weighted = kinds.flatMap((fault) => Array.from({ length: fault.weight }, () => fault));
  const order = shuffled(kinds, random);
  while (order.length < count) order.push(...shuffled(weighted, random));
  return order.slice(0, count).map((fault) => ({
    fault,
    roll: random.between(0, 2 ** 30),
    pauseMs: random.between(500, 5000),
  }));
}

/** They have no end. */
export function* changesFor(app: App, seed: number): Generator<{ change: Change; lifts: boolean; pauseMs: number }> {
  const random = new Random(~seed * fleet.length + fleet.indexOf(app));
  for (;;) {
    for (const change of shuffled(app.changes, random)) {
      const isHot = app.watches || change.effect === 'PostHook';
      const longestMs = change.quality === 'good' && !isHot ? 90_000 : 45_000;
      const lifts = change.limit !== undefined && random.chance(0.5);
      yield { change, lifts, pauseMs: random.between(longestMs / 6, longestMs) };
    }
  }
}

function shuffled<T>(items: readonly T[], random: Random): T[] {
  const ranked = items.map((item) => ({ item, rank: random.next() }));
  return ranked.toSorted((a, b) => a.rank - b.rank).map(({ item }) => item);
}
