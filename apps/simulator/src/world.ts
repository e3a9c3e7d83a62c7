import { Random } from '@configmapset/core/random';
import { Controller } from './control-plane/controller.ts';
import { Cluster, type Setup } from './model/cluster.ts';
import { Referee } from './referee/referee.ts';

const STEP_MS = { min: 300, max: 1100 };
/** Within a step, the containers take their turn a moment before its end. */
const TURNS_MS = 3;

/** A cluster and its controller, under the eyes of the referee. */
export class World {
  readonly cluster: Cluster;
  readonly controller: Controller;
  readonly referee: Referee;

  constructor(setup: Setup, random = new Random(1)) {
    this.cluster = new Cluster(setup, random);
    this.referee = new Referee(this.cluster);
    this.controller = new Controller(this.cluster, this.referee);
  }

  /**
   * Returns whether `done` came true within that many simulated seconds. The clock jumps over idle time.
   * @throws {Violation}
   */
  async runUntil(done: () => unknown, seconds: number): Promise<boolean> {
    const { cluster, controller, referee } = this;
    const end = cluster.now + seconds * 1000;
    while (cluster.now < end) {
      const soonest = cluster.now + cluster.random.between(STEP_MS.min, STEP_MS.max);
      let next = controller.nextChangeAt();
      if (next > soonest) next = Math.min(next, cluster.nextChangeAt(), end);
      const now = Math.max(soonest, next + TURNS_MS);
      referee.beforeStep(now);
      cluster.stepTo(now);
      referee.afterStep();
      const reconciling = controller.step();
      if (reconciling) await reconciling;
      if (done()) return true;
    }
    return false;
  }

  async run(seconds: number): Promise<void> {
    await this.runUntil(() => false, seconds);
  }
}
