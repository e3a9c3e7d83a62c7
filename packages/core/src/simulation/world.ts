import { Cluster, type Setup } from './cluster.ts';
import { Controller } from './controller.ts';
import { Random } from './random.ts';
import { Referee } from './referee.ts';

/** A cluster and its controller, under the eyes of the referee. */
export class World {
  readonly cluster: Cluster;
  readonly controller: Controller;
  readonly #referee: Referee;

  constructor(setup: Setup, random = new Random(1)) {
    this.cluster = new Cluster(setup, random);
    this.#referee = new Referee(this.cluster);
    this.controller = new Controller(this.cluster, this.#referee);
  }

  /** @throws {Violation} */
  step(): void {
    this.cluster.step();
    this.#referee.step();
    this.controller.step();
  }

  /** Returns whether `done` came true within that many simulated seconds. */
  runUntil(done: () => boolean, seconds: number): boolean {
    const end = this.cluster.now + seconds * 1000;
    while (this.cluster.now < end) {
      this.step();
      if (done()) return true;
    }
    return false;
  }

  run(seconds: number): void {
    this.runUntil(() => false, seconds);
  }
}
