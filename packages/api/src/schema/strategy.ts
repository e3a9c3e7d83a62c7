import { z } from 'zod';
import { count, intOrString, labelSelector, stringMap } from './common.ts';

export const STRATEGY_DEFAULTS = { bakeSeconds: 300, progressDeadlineSeconds: 600, releaseWindowSeconds: 5 } as const;

const gateFields = {
  name: z.string().describe('The name of the gate, for status and Events.'),
  url: z.string().describe("An http or https URL on a host in the chart's rollout.allowedWebhookHosts."),
  method: z.enum(['POST', 'PUT', 'GET']).default('POST').describe('GET sends no body.'),
  expectedStatus: z.array(count(100, 599)).optional().describe('The statuses that mean yes. The default is any 2xx.'),
  metadata: stringMap('Passed on in the body.').optional(),
  timeoutSeconds: count(1, 300).default(10).describe('The limit for one call.'),
};

const rolloutGate = z.strictObject({
  type: z.enum(['initialize-rollout', 'finalize-rollout']).describe('Before the first batch, or after the last.'),
  ...gateFields,
});

const batchGate = z.strictObject({
  type: z.enum(['pre-batch-rollout', 'post-batch-rollout']).describe('Before the batch, or after its soak.'),
  ...gateFields,
});

const batch = z.strictObject({
  replicas: intOrString(
    "The batch's own size in each group: pods, or a percentage rounded up. The last batch takes the rest.",
  ).optional(),
  soakSeconds: count(0).optional().describe('How long the updated pods are watched once the batch is available.'),
  batchRolloutWebhooks: z.array(batchGate).max(16).optional().describe('Gates, asked in order, each until it agrees.'),
});

const metric = z.strictObject({
  name: z.string().describe('The name of the metric, for status and Events.'),
  query: z
    .string()
    .describe('PromQL. $(UPDATED_PODS) is a regular expression for the updated pods, to be put in double quotes.'),
  metricsRange: z
    .strictObject({
      min: intOrString('The lowest good value. Quote a fraction.').optional(),
      max: intOrString('The highest good value. Quote a fraction.').optional(),
    })
    .describe('The range in which every sample must lie.'),
  intervalSeconds: count(1).default(10).describe('The time between two queries.'),
  failureLimit: count(1).default(1).describe('The revision fails at this many results out of range in one soak.'),
});

const rolloutPlan = z.strictObject({
  rolloutBatches: z.array(batch).max(100).optional().describe('The batches, in order.'),
  numBatches: count(1, 100).optional().describe('In place of rolloutBatches: an even split, with the remainder last.'),
  batchPartition: count(0)
    .optional()
    .describe('The index of the last batch to roll. The default is all. Lowering it undoes nothing.'),
  rolloutWebhooks: z.array(rolloutGate).max(16).optional().describe('Gates, asked in order, each until it agrees.'),
  canaryMetric: z.array(metric).max(16).optional().describe("Asked of the chart's Prometheus during every soak."),
});

const priorityStrategy = z.strictObject({
  weightPriority: z
    .array(
      z.strictObject({
        weight: count(1, 100).describe('Added to the weight of each pod that matches.'),
        matchSelector: labelSelector.describe("Matched against the pod's labels as they are at each step."),
      }),
    )
    .min(1)
    .max(16)
    .describe('Pods of higher weight go first. A pod that matches no term has the weight 0.'),
});

const window = z.strictObject({
  schedule: z.string().max(256).describe('When it opens, as the five fields of a CronJob.'),
  duration: z.string().max(32).describe('How long it stays open, such as 2h or 1h30m.'),
  timeZone: z.string().max(64).optional().describe('An IANA name, such as Europe/Berlin. The default is UTC.'),
});

export const updateStrategy = z.strictObject({
  partition: intOrString(
    'The pods of each group that stay on currentRevision: a number, or a percentage rounded up. Raising it moves no pod back. While it is above 0, the update does not become current.',
  ).default(0),
  maxUnavailable: intOrString(
    'The pods of each group that may be unavailable: a number, or a percentage rounded up. Never 0.',
  ).default(1),
  matchLabelKeys: z
    .array(z.string())
    .max(16)
    .optional()
    .describe(
      'Pods with equal values of these labels form a group, with its own partition, maxUnavailable and batch sizes. The keys must not be in the selector.',
    ),
  paused: z.boolean().default(false).describe('Start no further pod. An automatic rollback still runs.'),
  priorityStrategy: priorityStrategy.optional().describe('The order of the pods, the canary included.'),
  windows: z
    .array(window)
    .max(16)
    .optional()
    .describe('Outside all of these, no pod starts an update. A rollback never waits.'),
  canarySoakSeconds: count(0)
    .optional()
    .describe(
      'How long the first pod is watched before the rest follow. The default is what its probes need to report a failure; 0 turns the canary off.',
    ),
  minReadySeconds: count(0).default(0).describe('How long an updated pod must be Ready before it is available.'),
  readyTimeoutSeconds: count(1)
    .optional()
    .describe(
      "How long an updated pod may take to be Ready again, from when its containers start. The default is three times what its workload's pods took to start, plus their probes' failure window, from 30 to progressDeadlineSeconds. It is progressDeadlineSeconds if that is not 600, or if no pod shows how long a start takes.",
    ),
  bakeSeconds: count(0)
    .default(STRATEGY_DEFAULTS.bakeSeconds)
    .describe('For this long after it becomes current, a revision still fails if it crashes most pods. 0 is off.'),
  releaseWindowSeconds: count(0, 3600)
    .default(STRATEGY_DEFAULTS.releaseWindowSeconds)
    .describe('A revision and a new pod template that arrive this close together are one release. 0 keeps them apart.'),
  progressDeadlineSeconds: count(1)
    .default(STRATEGY_DEFAULTS.progressDeadlineSeconds)
    .describe('How long one pod, gate or metric may hold up the rollout before the revision fails.'),
  failurePolicy: z
    .enum(['Rollback', 'Pause'])
    .default('Rollback')
    .describe('What happens to the updated pods when a revision fails.'),
  rolloutPlan: rolloutPlan.optional().describe('Batches, gates and metrics. Without it there is one batch.'),
});

export type UpdateStrategy = z.infer<typeof updateStrategy>;
export type RolloutPlan = z.infer<typeof rolloutPlan>;
export type Batch = z.infer<typeof batch>;
export type Gate = z.infer<typeof rolloutGate> | z.infer<typeof batchGate>;
export type Metric = z.infer<typeof metric>;
export type RolloutWindow = z.infer<typeof window>;
