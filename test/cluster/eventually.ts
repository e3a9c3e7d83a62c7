import { setTimeout as sleep } from 'node:timers/promises';

export interface Patience {
  timeoutMs?: number;
  intervalMs?: number;
  /** Ends the wait at once, with the signal's reason. */
  signal?: AbortSignal;
}

/**
 * Calls `check` until it neither throws nor returns `false`, and gives its result.
 * At the time-out it throws the last failure, so an assertion keeps its diff.
 */
export async function eventually<T>(
  check: () => T | false | Promise<T | false>,
  { timeoutMs = 60_000, intervalMs = 100, signal }: Patience = {},
): Promise<T> {
  const deadline = performance.now() + timeoutMs;
  const stillFalse = new Error(`Still false: ${check.toString()}`);
  for (;;) {
    signal?.throwIfAborted();
    try {
      const result = await check();
      if (result === false) throw stillFalse;
      return result;
    } catch (error) {
      if (performance.now() >= deadline) {
        if (error instanceof Error) error.message = `After ${timeoutMs / 1000} s: ${error.message}`;
        throw error;
      }
    }
    await sleep(intervalMs);
  }
}
