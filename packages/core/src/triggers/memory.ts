import type { TriggerRecord } from './record.ts';

/** How long sources must stay unchanged before a restart. It lets related changes, and a workload's own update, arrive. */
export const QUIET_MS = 5000;
/** A source that keeps changing holds a restart back no longer than this. */
export const MAX_SETTLE_MS = 30_000;
const FIRST_RESTORE_DELAY_MS = 10_000;
const MAX_RESTORE_DELAY_MS = 600_000;

/** What the leader knows of one workload beyond the cluster's state. A new leader starts without it. */
export interface Memory {
  /** Outranks the annotation, which other tools remove, and which `kubectl rollout undo` puts back in time. */
  record?: TriggerRecord | undefined;
  /** The annotation as we last left or found it in order. */
  written?: { text: string; at: number } | undefined;
  /** How many times in a row another tool has undone our write. */
  removals: number;
  restoreAt: number;
  settling?: Settling | undefined;
}

export interface Settling {
  /** Tells one state of the sources from another. */
  signature: string;
  since: number;
  endsAt: number;
  blocked: boolean;
}

export function newMemory(): Memory {
  return { removals: 0, restoreAt: 0 };
}

export function afterWrite(memory: Memory, write: { record: TriggerRecord; text: string }, now: number): Memory {
  return { ...memory, record: write.record, written: { text: write.text, at: now } };
}

/** A record that was removed is put back at once the first time, and ever more slowly after, so that nobody loops. */
export function backOffAfterRemoval(memory: Memory, stored: string | undefined, now: number): Memory {
  if (!memory.written || memory.written.text === stored) return memory;
  const removals = now - memory.written.at > MAX_RESTORE_DELAY_MS ? 1 : memory.removals + 1;
  const delay = removals === 1 ? 0 : Math.min(FIRST_RESTORE_DELAY_MS * 2 ** (removals - 2), MAX_RESTORE_DELAY_MS);
  return { ...memory, written: undefined, removals, restoreAt: now + delay };
}

export function settle(before: Settling | undefined, signature: string, blocked: boolean, now: number): Settling {
  if (before?.signature === signature) return { ...before, blocked };
  // Time spent blocked does not count towards the limit, or a repair in two steps would make two rollouts.
  const since = !before || (before.blocked && now >= before.endsAt) ? now : before.since;
  return { signature, since, endsAt: Math.min(now + QUIET_MS, since + MAX_SETTLE_MS), blocked };
}
