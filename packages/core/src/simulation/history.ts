import { isConditionTrue, STATE_LABEL } from '@configmapset/api';
import { qualityOf, revisionId } from './configs.ts';
import { describeStatus } from './controller.ts';
import { anyEffect, anySetup, FAULT_SECONDS, makeMischief } from './mischief.ts';
import type { SimulatedPod } from './pod.ts';
import { Random } from './random.ts';
import { Violation } from './referee.ts';
import { World } from './world.ts';

const PATIENCE_SECONDS = 900;

/**
 * Plays the history that a seed stands for: a fleet starts, and users and faults have their way with it. Then the
 * faults stop, and a good config must reach every pod, from whatever state they are in.
 * @throws {Violation}
 */
export function playHistory(seed: number, trace?: (line: string) => void): void {
  const random = new Random(seed);
  const setup = anySetup(random);
  const world = new World(setup, random);
  const { cluster, controller } = world;
  const start = cluster.now;
  cluster.trace = trace && ((line) => trace(`${((cluster.now - start) / 1000).toFixed(1).padStart(6)} ${line}`));
  cluster.trace?.(JSON.stringify(setup));

  world.run(6);
  const pace = random.pick([0.1, 0.25, 0.5]);
  cluster.apply({ revision: revisionId(1, random.pick(['good', 'good', 'invalid', 'unready', 'crashing'])) });
  for (let steps = random.between(15, 70); steps > 0; steps--) {
    if (random.chance(pace)) makeMischief(world);
    world.step();
  }
  controller.writesToLive = Infinity;
  world.run(FAULT_SECONDS + 5);

  const expect = (what: string, done: () => boolean): void => {
    cluster.trace?.(`expecting ${what}`);
    if (!world.runUntil(done, PATIENCE_SECONDS))
      throw new Violation('convergence', `there never came ${what}; ${describeStatus(cluster.set.status)}`);
  };
  if (random.chance(0.5)) expect('a rest', () => isAtRest(world));

  const { updateStrategy } = cluster.set.spec;
  const rolloutPlan = updateStrategy.rolloutPlan && { ...updateStrategy.rolloutPlan, batchPartition: undefined };
  cluster.apply({
    revision: revisionId(cluster.history.length, 'good'),
    effectPolicy: anyEffect(random, false),
    updateStrategy: { ...updateStrategy, partition: 0, paused: false, rolloutPlan },
  });
  expect('the fix', () => isAtRest(world) && cluster.set.status?.currentRevision === cluster.revision);
}

/** Left alone, a rollout ends in a state that status names, and that the pods are truly in. */
function isAtRest({ cluster, controller }: World): boolean {
  const { set, revision, now } = cluster;
  const { currentRevision = '', rollingState, observedGeneration } = set.status ?? {};
  if (!controller.isIdle || observedGeneration !== set.metadata.generation) return false;
  const pods = [...cluster.pods.values()];
  const isOn = (pod: SimulatedPod, ...revisions: string[]): boolean =>
    revisions.includes(pod.app.loaded ?? '') &&
    pod.serves(now) &&
    pod.object.metadata.labels?.[STATE_LABEL] === 'Normal';

  // Pods on a bad revision are Ready now and then, and no more than that can be asked of them.
  const isHopeless = (pod: SimulatedPod): boolean =>
    qualityOf(pod.target?.revision ?? '') !== 'good' || pod.agent.phase === 'Failed';
  const isStuck = pods.some(isHopeless);
  if (isConditionTrue(set.status, 'Ready'))
    return pods.every((pod) => isOn(pod, revision, currentRevision) || qualityOf(pod.app.loaded ?? '') !== 'good');
  if (rollingState === 'rolloutFailed' && set.spec.updateStrategy.failurePolicy === 'Rollback')
    return pods.every((pod) => isOn(pod, currentRevision) || (pod.target?.revision === currentRevision && isStuck));
  if (rollingState === 'rolloutFailed' || set.spec.updateStrategy.paused)
    return pods.every(({ target }) => !target?.hold) || isStuck;
  return (
    isStuck &&
    (!isConditionTrue(set.status, 'Reconciling') || pods.some((pod) => qualityOf(pod.app.loaded ?? '') === 'crashing'))
  );
}
