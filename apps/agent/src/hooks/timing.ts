import { setTimeout as sleep } from 'node:timers/promises';
import { HookError } from './hook-error.ts';

/**
 * Gives `work` a signal that aborts at the time-out, with a {@link HookError} for it to throw, or on `cancel`.
 * Once cancelled it throws the reason, however the work ended: no caller goes on with a target that is gone.
 */
export async function withTimeout<T>(
  seconds: number,
  cancel: AbortSignal,
  work: (limit: AbortSignal) => Promise<T>,
): Promise<T> {
  cancel.throwIfAborted();
  const limit = new AbortController();
  const timer = setTimeout(
    () => limit.abort(new HookError('rejected', `timed out after ${seconds} s`)),
    seconds * 1000,
  );
  const relay = (): void => limit.abort(cancel.reason);
  cancel.addEventListener('abort', relay);
  try {
    return await work(limit.signal);
  } finally {
    clearTimeout(timer);
    cancel.removeEventListener('abort', relay);
    cancel.throwIfAborted();
  }
}

/** Pauses that double from `firstMs` up to `maxMs`. */
export function backOff(firstMs: number, maxMs: number): (cancel: AbortSignal) => Promise<void> {
  let ms = firstMs;
  return async (cancel) => {
    await sleep(ms, undefined, { signal: cancel }).catch(() => undefined);
    ms = Math.min(ms * 2, maxMs);
    cancel.throwIfAborted();
  };
}
