import { Counter, Gauge, type Registry } from '@prometheus-io/client';

export interface TriggerMetrics {
  workloads: Gauge<'state'>;
  restarts: Counter<'kind'>;
  absorbed: Counter<'kind'>;
  errors: Counter;
}

export function createTriggerMetrics(registry: Registry): TriggerMetrics {
  const registers = [registry];
  return {
    workloads: new Gauge({
      name: 'configmapset_trigger_workloads',
      help: 'Workloads with triggers, by state: current, pending (a restart is due) or blocked.',
      labelNames: ['state'],
      registers,
    }),
    restarts: new Counter({
      name: 'configmapset_trigger_restarts_total',
      help: 'Pod templates changed because a ConfigMap or a Secret did.',
      labelNames: ['kind'],
      registers,
    }),
    absorbed: new Counter({
      name: 'configmapset_trigger_absorbed_total',
      help: "Changes that needed no restart, because the workload's own rollout came after them.",
      labelNames: ['kind'],
      registers,
    }),
    errors: new Counter({
      name: 'configmapset_trigger_errors_total',
      help: 'Failed attempts to reconcile a workload. Each is tried again.',
      registers,
    }),
  };
}
