import { Counter, Gauge, type Registry } from '@prometheus-io/client';
import { WORKLOAD_KINDS } from './kinds.ts';

export interface TriggerMetrics {
  workloads: Gauge<'state'>;
  restarts: Counter<'kind'>;
  absorbed: Counter<'kind'>;
  errors: Counter;
}

export function createTriggerMetrics(registry: Registry): TriggerMetrics {
  const registers = [registry];
  const metrics: TriggerMetrics = {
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
  // A series that first appears at 1 shows no increase.
  for (const state of ['current', 'pending', 'blocked']) metrics.workloads.set({ state }, 0);
  for (const { resource } of WORKLOAD_KINDS) {
    metrics.restarts.inc({ kind: resource.kind }, 0);
    metrics.absorbed.inc({ kind: resource.kind }, 0);
  }
  return metrics;
}
