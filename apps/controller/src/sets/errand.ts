import type { Waker } from './waker.ts';

/** Slow work that a pass starts and a later pass takes up, so that no worker waits for it. */
export class Errand<T> {
  readonly #waker: Waker;
  #outcome: PromiseSettledResult<T> | undefined;
  #isUnderWay = false;

  constructor(waker: Waker) {
    this.#waker = waker;
  }

  get isUnderWay(): boolean {
    return this.#isUnderWay;
  }

  /** The set is woken when the work has ended. */
  start(work: Promise<T>): void {
    this.#isUnderWay = true;
    void Promise.allSettled([work]).then(([outcome]) => {
      this.#outcome = outcome;
      this.#isUnderWay = false;
      this.#waker.now();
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
