import type { Requeue } from '../requeue.ts';

/** Slow work that a reconcile starts and a later one takes up, so that no worker waits for it. */
export class BackgroundTask<T> {
  readonly #requeue: Requeue;
  #outcome: PromiseSettledResult<T> | undefined;
  #isUnderWay = false;

  constructor(requeue: Requeue) {
    this.#requeue = requeue;
  }

  get isUnderWay(): boolean {
    return this.#isUnderWay;
  }

  /** The set is requeued when the work has ended. */
  start(work: Promise<T>): void {
    this.#isUnderWay = true;
    void Promise.allSettled([work]).then(([outcome]) => {
      this.#outcome = outcome;
      this.#isUnderWay = false;
      this.#requeue.now();
    });
  }

  /** Gives the result, or throws the failure, once. */
  take(): T | undefined {
    const outcome = this.#outcome;
    this.#outcome = undefined;
    if (outcome?.status === 'rejected') throw outcome.reason;
    return outcome?.value;
  }
}
