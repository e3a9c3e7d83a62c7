import { asHookError, withErrorPrefix, type HookError } from './hook-error.ts';
import { backOff, withTimeout } from './timing.ts';

export interface Hook {
  name: string;
  /** @throws {HookError} */
  run: (limit: AbortSignal) => unknown;
}

export interface RunHooksOptions {
  /** For one try of all the hooks. */
  timeoutSeconds: number;
  failureThreshold: number;
  cancel: AbortSignal;
  /** Hears of each try that did not succeed, the last one too. May throw to stop the tries. */
  onHookError: (hookError: HookError) => void;
}

/** The pauses between looks for an app that is not there. */
export function absenceBackOff(): (cancel: AbortSignal) => Promise<void> {
  return backOff(50, 2000);
}

/**
 * Runs the hooks in order until all have succeeded. After a rejection it starts over. An app that is not there is
 * waited for without limit, at the hook that missed it, so that the hooks before it do not fire again and again.
 * @throws {HookError} the one that reached the threshold
 */
export async function runHooks(hooks: Hook[], options: RunHooksOptions): Promise<void> {
  const { timeoutSeconds, failureThreshold, cancel, onHookError } = options;
  const afterAbsence = absenceBackOff();
  const afterRejection = backOff(500, 5000);
  let done = 0;
  let rejections = 0;
  while (done < hooks.length) {
    try {
      await withTimeout(timeoutSeconds, cancel, async (limit) => {
        for (const { name, run } of hooks.slice(done)) {
          await withErrorPrefix(name, () => {
            limit.throwIfAborted();
            return run(limit);
          });
          done += 1;
        }
      });
    } catch (error) {
      const hookError = asHookError(error);
      onHookError(hookError);
      if (hookError.kind === 'absent') {
        await afterAbsence(cancel);
      } else {
        rejections += 1;
        if (hookError.kind === 'final' || rejections >= failureThreshold) throw hookError;
        done = 0;
        await afterRejection(cancel);
      }
    }
  }
}
