export interface Backoff {
  firstMs: number;
  maxMs: number;
}

/** The wait after so many failures in a row. Jitter takes up to half off, so that clients fall out of step. */
export function backoffMs({ firstMs, maxMs }: Backoff, failures: number): number {
  return Math.min(maxMs, firstMs * 2 ** (failures - 1)) * (1 - Math.random() / 2);
}

/** Resolves when the time is up or the signal aborts, whichever is first. */
export function pause(ms: number, signal?: AbortSignal): Promise<void> {
  if (signal?.aborted) return Promise.resolve();
  return new Promise((resolve) => {
    const timer = setTimeout(wake, ms);
    signal?.addEventListener('abort', wake);
    function wake(): void {
      clearTimeout(timer);
      signal?.removeEventListener('abort', wake);
      resolve();
    }
  });
}
