/** Asks for another pass over one set. */
export interface Waker {
  now(): void;
  after(ms: number): void;
  /** How long a set has to wait for its pass at present. */
  lagMs(): number;
}
