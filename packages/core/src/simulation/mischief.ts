import { ABORT_ANNOTATION, RETRY_ANNOTATION } from '@configmapset/api';
import { EFFECT_TYPES } from '@configmapset/protocol';
import type { Policies, Setup } from './cluster.ts';
import { BROKEN_PATH, QUALITIES, revisionId } from './configs.ts';
import type { SimulatedPod } from './pod.ts';
import type { Random } from './random.ts';
import { HANDLER } from './workload.ts';
import type { World } from './world.ts';

export function anySetup(random: Random): Setup {
  const zones = random.pick([['a'], ['a'], ['a', 'b']]);
  return {
    replicas: Object.fromEntries(zones.map((zone) => [zone, random.between(1, 6 / zones.length + 1)])),
    revision: revisionId(0, random.chance(0.9) ? 'good' : random.pick(QUALITIES)),
    sideLoaded: random.chance(0.3),
    openKruise: random.chance(0.5),
    effectPolicy: anyEffect(random, false),
    updateStrategy: { ...anyStrategy(random), matchLabelKeys: random.chance(0.5) ? ['zone'] : undefined },
    lifecycle: random.chance(0.3) ? { inPlaceUpdate: anyHook(random), preDelete: anyHook(random) } : undefined,
  };
}

export function anyEffect(random: Random, mayBeBroken: boolean): Policies['effectPolicy'] {
  const type = random.pick(EFFECT_TYPES);
  const path = mayBeBroken && random.chance(0.3) ? BROKEN_PATH : '/reload';
  return {
    type,
    postHook: type === 'PostHook' ? { httpGet: [{ port: 'http', path }] } : undefined,
    check: random.chance(0.3) ? { command: ['check'] } : undefined,
    readiness: type === 'PostHook' ? random.pick(['Converged', 'Serving']) : undefined,
    restart: { gracePeriodSeconds: 1 },
  };
}

function anyHook(random: Random): NonNullable<Policies['lifecycle']>['preDelete'] {
  return { markPodNotReady: random.chance(0.5), labelsHandler: random.chance(0.7) ? { [HANDLER]: 'true' } : {} };
}

function anyStrategy(random: Random): NonNullable<Policies['updateStrategy']> {
  const gate = { name: 'gate', url: 'http://gate.example' };
  return {
    partition: random.pick([0, 0, 0, 0, 1, 2, '50%']),
    maxUnavailable: random.pick([1, 1, 2, 3, '34%']),
    paused: random.chance(0.05),
    canarySoakSeconds: random.pick([undefined, undefined, 0, 3]),
    minReadySeconds: random.pick([0, 0, 0, 2]),
    progressDeadlineSeconds: 60,
    failurePolicy: random.pick(['Rollback', 'Rollback', 'Rollback', 'Pause']),
    rolloutPlan: random.chance(0.7)
      ? undefined
      : {
          rolloutBatches: [
            { replicas: 1, soakSeconds: random.pick([0, 3]) },
            {
              replicas: '40%',
              batchRolloutWebhooks: [{ ...gate, type: random.pick(['pre-batch-rollout', 'post-batch-rollout']) }],
            },
            {},
          ],
          batchPartition: random.pick([undefined, undefined, 0, 1]),
          rolloutWebhooks: [{ ...gate, type: random.pick(['initialize-rollout', 'finalize-rollout']) }],
          canaryMetric: [{ name: 'errors', query: 'errors', metricsRange: { max: 0 }, intervalSeconds: 2 }],
        },
  };
}

/** The longest that any fault lasts. */
export const FAULT_SECONDS = 15;

/** Something that a user does, or that goes wrong. */
export function makeMischief({ cluster, controller }: World): void {
  const { random, now, set, history } = cluster;
  const until = now + random.between(1000, FAULT_SECONDS * 1000);
  const fault = (name: string, act: () => unknown) => (): void => {
    cluster.trace?.(`fault: ${name}, for up to ${until - now} ms`);
    act();
  };
  const victim = random.pick<SimulatedPod | undefined>([...cluster.pods.values()]);
  const toPod = (name: string, act: (pod: SimulatedPod) => unknown): (() => void) =>
    fault(`${victim?.uid} ${name}`, () => victim && act(victim));
  const edit = (): void =>
    cluster.apply({ revision: revisionId(history.length, random.chance(0.5) ? 'good' : random.pick(QUALITIES)) });
  const zone = random.pick(Object.keys(cluster.replicas));
  const { matchLabelKeys } = set.spec.updateStrategy;

  random.pick([
    edit,
    edit,
    edit,
    () => cluster.apply({ revision: random.pick(history) }),
    () => cluster.apply({ effectPolicy: anyEffect(random, true) }),
    () => cluster.apply({ updateStrategy: { ...anyStrategy(random), matchLabelKeys } }),
    () => cluster.annotate(random.pick([RETRY_ANNOTATION, ABORT_ANNOTATION]), cluster.revision),
    fault(`zone ${zone} is scaled`, () => (cluster.replicas[zone] = random.between(0, 6))),
    toPod('crashes', (pod) => pod.app.crash(now)),
    toPod('hangs', (pod) => (pod.app.hangsUntil = until)),
    toPod('is deleted', (pod) => cluster.remove(pod.uid)),
    toPod('loses its node', (pod) => (pod.nodeDeath = { from: now, until })),
    fault('every pod hangs', () => cluster.pods.forEach((pod) => (pod.app.hangsUntil = until))),
    fault('an outage', () => (cluster.outages[random.pick(['scheduler', 'gates', 'metrics'])] = until)),
    fault('the cache is stale', () => (controller.staleUntil = Math.min(until, now + 8000))),
    fault('the cache is stale', () => (controller.staleUntil = Math.min(until, now + 3000))),
    fault('the controller is doomed', () => (controller.writesToLive = random.between(0, 5))),
    () => controller.kill(),
  ])();
}
