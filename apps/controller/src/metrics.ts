import { collectDefaultMetrics, Counter, Gauge, Histogram, Registry } from '@prometheus-io/client';
import { createNotificationMetrics, type NotificationMetrics } from './notifications/index.ts';
import { createTriggerMetrics } from './triggers/index.ts';

/** Every label here takes one of a few fixed values. */
export interface Metrics {
  registry: Registry;
  apiRequests: Counter<'verb' | 'resource' | 'code'>;
  admissionSeconds: Histogram<'webhook' | 'outcome'>;
  queueDepth: Gauge;
  queueSeconds: Histogram;
  reconcileSeconds: Histogram<'outcome'>;
  rollouts: Counter<'outcome'>;
  podUpdateSeconds: Histogram<'effect' | 'outcome'>;
  agentQueries: Counter<'route' | 'outcome'>;
  nudges: Counter;
  calls: Counter<'kind' | 'outcome'>;
  certificateExpiry: Gauge;
  triggers: ReturnType<typeof createTriggerMetrics>;
  notifications: NotificationMetrics;
}

const QUICK = [0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10];
const SLOW = [0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 120, 300, 600];

export function createMetrics(): Metrics {
  const registry = new Registry();
  collectDefaultMetrics({ register: registry });
  const of = <Label extends string>(
    name: string,
    help: string,
    ...labelNames: Label[]
  ): { name: string; help: string; labelNames: Label[]; registers: Registry[] } => ({
    name: `configmapset_${name}`,
    help,
    labelNames,
    registers: [registry],
  });

  const rollouts = new Counter(of('rollouts_total', 'Rollouts that have started, completed or failed.', 'outcome'));
  // A series that first appears at 1 shows no increase.
  for (const outcome of ['started', 'completed', 'failed']) rollouts.inc({ outcome }, 0);
  return {
    registry,
    rollouts,
    apiRequests: new Counter(
      of('api_requests_total', 'Requests to the API server. Code 0 got no answer.', 'verb', 'resource', 'code'),
    ),
    admissionSeconds: new Histogram({
      ...of(
        'admission_duration_seconds',
        'The time to answer an admission request: admitted, refused or error. The webhooks are inject-pod, adopt-pod, readmit-pod, check-pod, check-set, await-sources and check-deletion.',
        'webhook',
        'outcome',
      ),
      buckets: QUICK,
    }),
    queueDepth: new Gauge(of('queue_depth', 'Sets that wait to be reconciled.')),
    queueSeconds: new Histogram({ ...of('queue_wait_seconds', 'How long a set waited for a worker.'), buckets: QUICK }),
    reconcileSeconds: new Histogram({
      ...of('reconcile_duration_seconds', 'The time for one reconcile of a set.', 'outcome'),
      buckets: QUICK,
    }),
    podUpdateSeconds: new Histogram({
      ...of(
        'pod_update_duration_seconds',
        "From a pod's being chosen until it confirms or fails its target, hooks and restarts included: verified, delivered or failed.",
        'effect',
        'outcome',
      ),
      buckets: SLOW,
    }),
    agentQueries: new Counter(
      of(
        'agent_queries_total',
        "Requests for an agent's status, at its ip or through its log: answered or failed.",
        'route',
        'outcome',
      ),
    ),
    nudges: new Counter(of('nudges_total', 'Pods patched again because their agent had not seen its target.')),
    calls: new Counter(
      of('outbound_calls_total', 'Calls to a gate or to prometheus: answered, refused or failed.', 'kind', 'outcome'),
    ),
    certificateExpiry: new Gauge(
      of('certificate_expiry_timestamp_seconds', "When the webhook's certificate expires; 0 before there is one."),
    ),
    triggers: createTriggerMetrics(registry),
    notifications: createNotificationMetrics(registry),
  };
}
