import { RETRY_ANNOTATION } from '@configmapset/api';
import { Random } from '@configmapset/core/random';
import { describeStatus } from '../control-plane/api-client.ts';
import { revisionId } from '../model/revisions.ts';
import type { SimulatedSet } from '../model/set.ts';
import { hasConverged, isAtRest } from '../referee/liveness.ts';
import { Violation } from '../referee/violation.ts';
import { World } from '../world.ts';
import { editContent, endFaults, injectChronicFault, injectFault } from './faults.ts';
import { anyEffect, anySetup } from './setups.ts';

/** Enough for several pods in turn to sit out kubelet's longest back-off. */
const PATIENCE_SECONDS = 2400;
const RETRIES = 3;
const RETRY_AFTER_SECONDS = 120;

/**
 * Plays the history that a seed stands for: pods start, and users and faults have their way with them. Then the
 * faults stop. Either the rollout must come to rest, or a good config must reach every pod from whatever state it is in.
 * @throws {Violation}
 */
export async function playHistory(seed: number, trace?: (line: string) => void): Promise<void> {
  const random = new Random(seed);
  const setup = anySetup(random, seed % 9 === 4);
  const world = new World(setup, random);
  const { cluster } = world;
  const start = cluster.now;
  cluster.trace = trace && ((line) => trace(`${((cluster.now - start) / 1000).toFixed(1).padStart(6)} ${line}`));
  cluster.trace?.(JSON.stringify(setup));

  await world.run(random.pick([6, 40, 700]));
  if (random.chance(0.3)) {
    injectChronicFault(cluster);
    await world.run(random.pick([10, 50, 50]));
  }
  for (const set of cluster.sets) editContent(cluster, set);
  const pace = random.pick([2, 5, 12]);
  for (let faults = random.between(0, 6); faults > 0; faults--) {
    await world.run(random.next() * pace);
    injectFault(world);
  }
  await world.run(random.pick([2, 10, 40]));
  endFaults(world);

  if (random.chance(0.5)) await expect(world, 'a rest', () => cluster.sets.every((set) => isAtRest(cluster, set)));
  else await correctConfig(world);
}

async function correctConfig(world: World): Promise<void> {
  const { cluster } = world;
  for (const set of cluster.sets) {
    const { updateStrategy } = set.object.spec;
    // One group's batch may wait for room in the budget, which a broken pod in another group's later batch uses up.
    // Status then says so, and it is for the user to lift one of the two limits.
    const plan = cluster.budget && updateStrategy.matchLabelKeys ? undefined : updateStrategy.rolloutPlan;
    const rolloutPlan = plan && { ...plan, batchPartition: undefined };
    set.apply({
      revision: revisionId(set.history.length, 'good'),
      effectPolicy: anyEffect(cluster.random, false, cluster.setup.getsNoRequests),
      updateStrategy: { ...updateStrategy, partition: 0, paused: false, rolloutPlan },
    });
  }
  const isDone = (): boolean => cluster.sets.every((set) => hasConverged(cluster, set));
  const failedSets = (): SimulatedSet[] =>
    cluster.sets.filter(
      ({ object: { status }, revision }) => status?.rollout?.failure && status.updateRevision === revision,
    );
  // What earlier revisions and faults left behind may fail the correction, so the user tries again a while later. The
  // referee judges each time whether it could be blamed.
  for (let retry = 1; retry <= RETRIES; retry++) {
    await expect(world, 'the correction', () => isDone() || failedSets().length > 0);
    if (isDone()) return;
    await world.run(RETRY_AFTER_SECONDS);
    for (const set of failedSets()) set.annotate(RETRY_ANNOTATION, String(retry));
    await world.runUntil(() => failedSets().length === 0, RETRY_AFTER_SECONDS);
  }
  await expect(world, 'the correction', isDone);
}

async function expect(world: World, what: string, done: () => boolean): Promise<void> {
  const { cluster } = world;
  cluster.trace?.(`expecting ${what}`);
  if (await world.runUntil(done, PATIENCE_SECONDS)) return;
  const statuses = cluster.sets.map(({ name, object }) => `${name}: ${describeStatus(object.status)}`);
  throw new Violation('liveness', `there never came ${what}; ${statuses.join('; ')}`);
}
