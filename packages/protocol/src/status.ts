import { flag, integer, object, oneOf, optional, text, textThat } from './shape.ts';
import { revisionShape, targetIdShape } from './target.ts';
import { parseVersioned } from './version.ts';

const VERSION = 1;

export const MAX_ERROR_LENGTH = 512;

/** The longest that `/status` waits. */
export const MAX_WAIT_MS = 30_000;

/** The `msg` of the log line that the agent writes at each change of status, with the status under `status`. */
export const STATUS_LOG_MESSAGE = 'status';

/**
 * - `Waiting`: no readable target, or its bundle is missing or damaged. A fresh projection may mend that.
 * - `Updating`: the files are being checked or published, or the hooks are running; `error` says why a try did not succeed.
 * - `Applied`: the success marker is written.
 * - `Failed`: the agent has given this target up, and the previous files are in place.
 */
export const PHASES = ['Waiting', 'Updating', 'Applied', 'Failed'] as const;

export interface AgentStatus {
  podUID: string;
  /** The id of the newest target that the agent could read. `phase` is about this one. */
  target?: string;
  hold: boolean;
  phase: (typeof PHASES)[number];
  /** The published revision. */
  revision?: string;
  /** When it was published, in milliseconds by the node's clock: the clock of the containers' start times. */
  publishedAt?: number;
  /** It was published before any of the pod's own containers started, so none has seen other files. */
  initial: boolean;
  /** `verify` proved that the app took it. */
  verified: boolean;
  error?: string;
}

/** The state that a caller of `/status` waits for. */
export interface Awaited {
  target: string;
  hold: boolean;
}

const statusShape = object<AgentStatus>({
  podUID: text,
  target: optional(targetIdShape),
  hold: flag,
  phase: oneOf(PHASES),
  revision: optional(revisionShape),
  publishedAt: optional(integer(0, Number.MAX_SAFE_INTEGER)),
  initial: flag,
  verified: flag,
  error: optional(textThat(`at most ${MAX_ERROR_LENGTH} characters`, (error) => error.length <= MAX_ERROR_LENGTH)),
});

/** The body of `/status`, and the field `status` of the log line. */
export function statusDocument(status: AgentStatus): AgentStatus & { v: number } {
  return { v: VERSION, ...status, error: status.error?.slice(0, MAX_ERROR_LENGTH) };
}

/** @throws {FormatError} */
export function decodeStatus(json: string): AgentStatus {
  return parseVersioned(json, 'status', VERSION, statusShape);
}

/** Finds the newest status in the tail of an agent's log. */
export function statusInLog(log: string): AgentStatus | undefined {
  for (const line of log.split('\n').reverse()) {
    try {
      const entry = JSON.parse(line) as { msg?: unknown; status?: unknown };
      if (entry.msg === STATUS_LOG_MESSAGE) return decodeStatus(JSON.stringify(entry.status));
    } catch {
      // A line may be cut off, or come from Node itself.
    }
  }
  return undefined;
}

/** Whether the agent has seen `awaited`, and has nothing left to do for it. */
export function hasSettled(status: AgentStatus, awaited: Awaited): boolean {
  const finished = status.phase === 'Applied' || status.phase === 'Failed';
  return finished && status.target === awaited.target && status.hold === awaited.hold;
}

/** The agent answers as soon as it {@link hasSettled}, or else after `waitMs`, with its status as it is then. */
export function statusPath(awaited: Awaited, waitMs: number): string {
  return `/status?target=${awaited.target}&hold=${awaited.hold}&waitMs=${waitMs}`;
}
