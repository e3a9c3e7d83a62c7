import type { Random } from '@configmapset/core/random';
import { EFFECT_TYPES } from '@configmapset/protocol';
import { HANDLER } from '../model/admission.ts';
import type { Setup } from '../model/cluster.ts';
import { BROKEN_PATH, QUALITIES, revisionId, type Quality } from '../model/revisions.ts';
import type { Policies } from '../model/set.ts';

/** Few pods, since nearly every fault shows with three and a history's cost grows with the square of their number. */
export function anySetup(random: Random, getsNoRequests: boolean): Setup {
  const hasZones = random.chance(0.15);
  return {
    replicas: hasZones ? { a: random.between(1, 2), b: random.between(1, 2) } : { a: random.pick([1, 2, 2, 3, 3, 4]) },
    revision: revisionId(0, random.chance(0.93) ? 'good' : random.pick(QUALITIES)),
    effectPolicy: anyEffect(random, false, getsNoRequests),
    updateStrategy: { ...anyStrategy(random), matchLabelKeys: hasZones && random.chance(0.7) ? ['zone'] : undefined },
    lifecycle: random.chance(0.15) ? { inPlaceUpdate: anyHook(random), preDelete: anyHook(random) } : undefined,
    otherSet: random.chance(0.12)
      ? {
          revision: revisionId(0, 'good'),
          effectPolicy: anyEffect(random, false, getsNoRequests),
          updateStrategy: anyStrategy(random),
        }
      : undefined,
    disruptionBudget: random.pick([undefined, undefined, undefined, 1, 1, 2]),
    getsNoRequests,
    hasSidecar: random.chance(0.25),
    sideLoaded: random.chance(0.3),
    openKruise: random.chance(0.5),
  };
}

export function anyQuality(random: Random): Quality {
  return random.chance(0.4) ? 'good' : random.pick(QUALITIES);
}

export function anyEffect(random: Random, mayBeBroken: boolean, getsNoRequests = false): Policies['effectPolicy'] {
  const type = random.pick(EFFECT_TYPES);
  const path = mayBeBroken && random.chance(0.3) ? BROKEN_PATH : '/reload';
  return {
    type,
    postHook: type === 'PostHook' ? { httpGet: [{ port: 'http', path }] } : undefined,
    check: random.chance(0.3) ? { command: ['check'] } : undefined,
    readiness: type === 'PostHook' ? random.pick(['Converged', 'Serving']) : undefined,
    restart: getsNoRequests ? undefined : { gracePeriodSeconds: 1 },
  };
}

function anyHook(random: Random): NonNullable<Policies['lifecycle']>['preDelete'] {
  return { markPodNotReady: random.chance(0.5), labelsHandler: random.chance(0.7) ? { [HANDLER]: 'true' } : {} };
}

export function anyStrategy(random: Random): NonNullable<Policies['updateStrategy']> {
  const gate = { name: 'gate', url: 'http://gate.example' };
  return {
    partition: random.pick([0, 0, 0, 0, 0, 1, 2, '50%']),
    maxUnavailable: random.pick([1, 1, 2, 3, '34%']),
    paused: random.chance(0.05),
    canarySoakSeconds: random.pick([undefined, undefined, undefined, 0, 20]),
    minReadySeconds: random.pick([0, 0, 0, 2]),
    progressDeadlineSeconds: random.pick([600, 600, 120]),
    failurePolicy: random.pick(['Rollback', 'Rollback', 'Rollback', 'Rollback', 'Pause']),
    rolloutPlan: random.chance(0.85)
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
          canaryMetric: [{ name: 'errors', query: 'errors', metricsRange: { max: 0 }, intervalSeconds: 10 }],
        },
  };
}
