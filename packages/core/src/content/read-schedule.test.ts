import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import {
  LONGEST_GAP_MS,
  MERGE_LIMIT_MS,
  nextReadAt,
  NO_CHANGES,
  QUIET_MS,
  recordRead,
  recordSourceEdit,
  recordSpecChange,
} from './read-schedule.ts';

const ROLLING = { specChanged: false, rolloutInProgress: true };
const logOf = (times) => times.reduce((log, at) => recordSourceEdit(log, at), NO_CHANGES);
const timesOf = (gaps) => gaps.reduce((times, gap) => [...times, times.at(-1) + gap], [0]);
const anyEdits = fc
  .array(fc.oneof(fc.nat(2000), fc.nat(2 * LONGEST_GAP_MS)), { maxLength: 40, size: 'max' })
  .map(timesOf);

/** The times of the reads, where each read starts a rollout that takes `rolloutMs`. */
function readsOf(edits, rolloutMs) {
  const reads = [];
  let log = NO_CHANGES;
  for (const [index, at] of edits.entries()) {
    log = recordSourceEdit(log, at);
    const rolloutEndsAt = (reads.at(-1) ?? -Infinity) + rolloutMs;
    const during = Math.max(at, nextReadAt(log, ROLLING));
    const after = Math.max(at, rolloutEndsAt, nextReadAt(log, { ...ROLLING, rolloutInProgress: false }));
    const readAt = during < rolloutEndsAt ? during : after;
    if (readAt >= (edits[index + 1] ?? Infinity)) continue;
    reads.push(readAt);
    log = recordRead(log);
  }
  return reads;
}

test.for([
  ['a single edit', [0], 1000],
  ['a third edit', [0, 5000, 10_000], 1000],
  ['an edit of five ConfigMaps at once', [0, 30_000, 30_050, 30_100, 30_150, 30_200], 1000],
  ['an edit after a long pause', [0, 5000, 10_000, 15_000, 80_000], 1000],
  ['a fourth edit', [0, 5000, 10_000, 15_000], 15_000],
  ['a fourth edit of a slow series', [0, 50_000, 100_000, 150_000], 60_000],
])('during a rollout, %s waits as long as it should', ([, times, waitMs]) => {
  const log = recordSourceEdit(recordRead(logOf(times.slice(0, -1))), times.at(-1));

  expect(nextReadAt(log, ROLLING) - times.at(-1)).toBe(waitMs);
});

test('with no rollout in progress, or with a new spec, edits are only merged', async () => {
  const conditions = fc.constantFrom({ ...ROLLING, specChanged: true }, { ...ROLLING, rolloutInProgress: false });
  await fc.assert(
    fc.property(anyEdits, conditions, (edits, drawn) => {
      expect(nextReadAt(logOf(edits), drawn)).toBe(Math.min(edits.at(-1) + QUIET_MS, MERGE_LIMIT_MS));
    }),
    { seed: 1 },
  );
});

test('a change of the spec waits one quiet time, however long edits have waited before it', async () => {
  await fc.assert(
    fc.property(anyEdits, fc.nat(5000), (edits, delayMs) => {
      const at = edits.at(-1) + delayMs;
      const log = recordSpecChange(logOf(edits), at);
      expect(nextReadAt(log, { ...ROLLING, specChanged: true })).toBe(at + QUIET_MS);
    }),
    { seed: 1 },
  );
});

test('the last edit is read within a minute, however long rollouts take', async () => {
  await fc.assert(
    fc.property(anyEdits, fc.nat(3_600_000), (edits, rolloutMs) => {
      const delayMs = readsOf(edits, rolloutMs).at(-1) - edits.at(-1);
      expect(delayMs).toBeGreaterThanOrEqual(0);
      expect(delayMs).toBeLessThanOrEqual(LONGEST_GAP_MS);
    }),
    { seed: 1 },
  );
});

test('under steady edits, no rollout after the third is superseded, and the next one follows each', async () => {
  const steadyEdits = fc
    .integer({ min: 200, max: 29_000 })
    .chain((gap) => fc.array(fc.integer({ min: gap, max: 2 * gap }), { minLength: 200, maxLength: 200 }))
    .map(timesOf);
  await fc.assert(
    fc.property(steadyEdits, fc.nat(300_000), (edits, rolloutMs) => {
      const reads = readsOf(edits, rolloutMs).filter((at) => at <= edits.at(-1));
      for (let index = 3; index < reads.length; index++) {
        const gapMs = reads[index] - reads[index - 1];
        expect(gapMs).toBeGreaterThanOrEqual(rolloutMs);
        expect(gapMs).toBeLessThanOrEqual(Math.max(rolloutMs, LONGEST_GAP_MS) + MERGE_LIMIT_MS);
      }
    }),
    { seed: 1 },
  );
});
