import { asSetback, named, type Setback } from './setback.ts';
import { backOff, within } from './timing.ts';

export interface Hook {
  name: string;
  /** @throws {Setback} */
  run: (limit: AbortSignal) => unknown;
}

export interface Delivery {
  /** For one try of all the hooks. */
  timeoutSeconds: number;
  failureThreshold: number;
  cancel: AbortSignal;
  /** Hears of each try that did not succeed, the last one too. May throw to end the delivery. */
  onSetback: (setback: Setback) => void;
}

/** The pauses between looks for an app that is not there. */
export function absenceBackOff(): (cancel: AbortSignal) => Promise<void> {
  return backOff(50, 2000);
}

/**
 * Runs the hooks in order until all have succeeded. After a rejection it starts over. An app that is not there is
 * waited for without limit, at the hook that missed it, so that the hooks before it do not fire again and again.
 * @throws {Setback} the one that reached the threshold
 */
export async function deliver(hooks: Hook[], delivery: Delivery): Promise<void> {
  const { timeoutSeconds, failureThreshold, cancel, onSetback } = delivery;
  const afterAbsence = absenceBackOff();
  const afterRejection = backOff(500, 5000);
  let done = 0;
  let rejections = 0;
  while (done < hooks.length) {
    try {
      await within(timeoutSeconds, cancel, async (limit) => {
        for (const { name, run } of hooks.slice(done)) {
          await named(name, () => {
            limit.throwIfAborted();
            return run(limit);
          });
          done += 1;
        }
      });
    } catch (error) {
      const setback = asSetback(error);
      onSetback(setback);
      if (setback.kind === 'absent') {
        await afterAbsence(cancel);
      } else {
        rejections += 1;
        if (setback.kind === 'final' || rejections >= failureThreshold) throw setback;
        done = 0;
        await afterRejection(cancel);
      }
    }
  }
}
