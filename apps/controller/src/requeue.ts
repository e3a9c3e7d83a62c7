/** Asks for another reconcile of one set. */
export interface Requeue {
  now(): void;
  after(ms: number): void;
  /** How long a set has to wait for a worker at present. */
  lagMs(): number;
}
