/** Changes are merged until this long has passed without one, but no longer than the limit. */
export const QUIET_MS = 1000;
export const MERGE_LIMIT_MS = 10_000;
/** Edits keep coming when there have been this many, each within the longest gap of the one before. */
const FREQUENT_EDITS = 4;
export const LONGEST_GAP_MS = 60_000;
/** Frequent edits have stopped once this many of their gaps have passed without one. */
const GAPS_UNTIL_STOPPED = 3;

/** When one set's spec and sources have changed. Times are in milliseconds, on any one clock. */
export interface ChangeLog {
  /** The first and the last change that no read has covered, and the first among them of the spec. */
  unread?: { firstAt: number; lastAt: number; specAt?: number } | undefined;
  /** The latest edits of sources, oldest first. Those of one second count once, as when Helm writes several ConfigMaps. */
  recentEdits: readonly number[];
}

export interface ReadConditions {
  specChanged: boolean;
  /** Newer content would supersede a rollout that is advancing. */
  rolloutInProgress: boolean;
}

export const NO_CHANGES: ChangeLog = { recentEdits: [] };

export function recordSpecChange(log: ChangeLog, now: number): ChangeLog {
  return { ...log, unread: { firstAt: now, specAt: now, ...log.unread, lastAt: now } };
}

export function recordSourceEdit(log: ChangeLog, now: number): ChangeLog {
  const { recentEdits } = log;
  const unread = { firstAt: now, ...log.unread, lastAt: now };
  const gapMs = now - (recentEdits.at(-1) ?? -Infinity);
  if (gapMs < QUIET_MS) return { unread, recentEdits };
  return { unread, recentEdits: gapMs > LONGEST_GAP_MS ? [now] : [...recentEdits, now].slice(-FREQUENT_EDITS) };
}

export function recordRead({ recentEdits }: ChangeLog): ChangeLog {
  return { recentEdits };
}

/**
 * When to read the sources, unless something changes before then. An edit normally supersedes the rollout in progress,
 * since it may be the fix for it. Edits that keep coming wait for that rollout instead: each would start the canary's
 * soak again, and no other pod would ever be updated.
 */
export function nextReadAt({ unread, recentEdits }: ChangeLog, conditions: ReadConditions): number {
  if (!unread) return -Infinity;
  const waitsForRollout =
    conditions.rolloutInProgress && !conditions.specChanged && recentEdits.length >= FREQUENT_EDITS;
  if (!waitsForRollout) {
    const mergedAt = Math.min(unread.lastAt + QUIET_MS, unread.firstAt + MERGE_LIMIT_MS);
    // Even past the limit, a change of the spec waits for an edit that may come with it.
    return Math.max(mergedAt, (unread.specAt ?? -Infinity) + QUIET_MS);
  }
  const gapsMs = recentEdits.slice(1).map((at, index) => at - (recentEdits[index] ?? at));
  return unread.lastAt + Math.min(GAPS_UNTIL_STOPPED * Math.max(...gapsMs), LONGEST_GAP_MS);
}
