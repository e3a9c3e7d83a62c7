/** Asks for another pass over one set. */
export interface Waker {
  now(): void;
  after(ms: number): void;
}
