/** After a quiet time, as many restarts may go at once as the rate allows in this long. */
const BURST_MS = 5000;

/** A token bucket with a line before it: restarts go at an even rate, in the order in which they first asked. */
export class Pacer {
  readonly #intervalMs: number;
  readonly #capacity: number;
  readonly #line = new Set<string>();
  #tokens: number;
  #filledAt = -Infinity;

  constructor(perMinute: number) {
    this.#intervalMs = 60_000 / perMinute;
    this.#capacity = Math.max(1, Math.floor(BURST_MS / this.#intervalMs));
    this.#tokens = this.#capacity;
  }

  /** 0 takes a turn. Else the key keeps its place in line, and should ask again after that many milliseconds. */
  ask(key: string, now: number): number {
    this.#tokens = Math.min(this.#capacity, this.#tokens + Math.max(0, now - this.#filledAt) / this.#intervalMs);
    this.#filledAt = now;
    const lacking = [...this.#line.add(key)].indexOf(key) + 1 - this.#tokens;
    if (lacking > 0) return Math.ceil(lacking * this.#intervalMs);
    this.#line.delete(key);
    this.#tokens--;
    return 0;
  }

  /** For a key that has nothing to restart any more. */
  leave(key: string): void {
    this.#line.delete(key);
  }

  /** For a turn that restarted nothing. */
  giveBack(): void {
    this.#tokens = Math.min(this.#capacity, this.#tokens + 1);
  }
}
