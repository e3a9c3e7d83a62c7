/** The body of the API server's errors. */
export interface Status {
  code?: number;
  reason?: string;
  message?: string;
  details?: { causes?: StatusCause[]; retryAfterSeconds?: number };
}

export interface StatusCause {
  reason?: string;
  message?: string;
  field?: string;
}

/** Why a call has no HTTP status. `Guarded` is a write that the client's guard held back. */
export type LocalReason = 'Aborted' | 'BadReply' | 'ConnectionFailed' | 'Credentials' | 'Guarded' | 'TimedOut';

/** A call that failed, at the API server or on the way. */
export class ApiError extends Error {
  override name = 'ApiError';
  /** The HTTP status, or 0 where no whole reply came. */
  readonly code: number;
  /** The server's reason (`Conflict`, `AlreadyExists`, `Forbidden`...), or with code 0 a `LocalReason`. */
  readonly reason: string;
  /** The explanation alone; `message` also says which call it was. */
  readonly detail: string;
  readonly causes: StatusCause[];
  readonly retryAfterSeconds: number | undefined;
  /** True for a write that may have been applied all the same. False means that nothing changed. */
  readonly outcomeUnknown: boolean;

  constructor(call: string, status: Status, outcomeUnknown = false) {
    const { code = 0, reason = 'Unknown', message = `HTTP ${code}` } = status;
    super(`Cannot ${call}: ${message}`);
    this.code = code;
    this.reason = reason;
    this.detail = message;
    this.causes = status.details?.causes ?? [];
    this.retryAfterSeconds = status.details?.retryAfterSeconds;
    this.outcomeUnknown = outcomeUnknown;
  }

  hasCause(reason: string): boolean {
    return this.causes.some((cause) => cause.reason === reason);
  }
}

/** Whether this is an ApiError, and if codes are given, one with any of them. */
export function isApiError(error: unknown, ...codes: number[]): error is ApiError {
  return error instanceof ApiError && (codes.length === 0 || codes.includes(error.code));
}

/** Whether a failed write is certain to have changed nothing. */
export function isRefusal(error: unknown): boolean {
  return isApiError(error) && !error.outcomeUnknown;
}
