import { pause } from '@configmapset/kube';

const POLL_MS = 20;

/** How long a request under admission may be held. The deadline is by `performance.now()`. */
export interface Patience {
  signal: AbortSignal;
  deadline: number;
}

/** Asks the caches until they give an answer that is truthy, or patience has run out. Returns the last answer. */
export async function waitFor<T>(ask: () => T, { signal, deadline }: Patience): Promise<T> {
  for (;;) {
    const answer = ask();
    if (answer || signal.aborted || performance.now() >= deadline) return answer;
    await pause(POLL_MS, signal);
  }
}
