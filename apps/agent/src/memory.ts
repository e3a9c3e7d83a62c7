let pending: NodeJS.Timeout | undefined;

/**
 * File contents live outside V8's heap, which feels no need to free them before the container's limit is reached.
 * Does nothing without `--expose-gc`.
 */
export function releaseMemorySoon(): void {
  pending ??= setTimeout(() => {
    pending = undefined;
    globalThis.gc?.();
  }, 50).unref();
}

/** Before a large allocation, frees what the last one left. */
export function releaseMemoryNow(): void {
  if (process.memoryUsage().arrayBuffers > 2 * 1024 * 1024) globalThis.gc?.();
}
