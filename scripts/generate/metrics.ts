import { Counters } from '../../apps/agent/src/metrics.ts';
import { metricsOf } from '../../apps/agent/src/routes.ts';
import { createMetrics } from '../../apps/controller/src/metrics.ts';
import { exportSets } from '../../apps/controller/src/sets/gauges.ts';
import { Health } from '../../apps/controller/src/health.ts';
import { code, prose, table } from './fields.ts';

export interface AlertRule {
  alert: string;
  expr: string;
  for: string;
  labels: { severity: string };
  annotations: { summary: string };
}

export function metricsReference(rules: readonly AlertRule[]): string {
  const header = ['Name', 'Type', 'Labels', 'Meaning'];
  const alerts = rules.map(({ alert, labels, annotations, for: duration }) => [
    code(alert),
    labels.severity,
    duration,
    annotations.summary.replace('Secret {{ $labels.secret }}', 'A Secret'),
  ]);
  return `# Metrics

[Monitor rollouts](../how-to/monitor.md) says how to collect them.

## The controller

Each replica serves \`/metrics\` on port 8080, with the usual \`process_\` and \`nodejs_\` metrics too. Only the leader exports those of sets, about a dozen series for each. Their namespace is in \`set_namespace\`, since Prometheus puts the controller's own under \`namespace\`.

${table(header, controllerRows())}

## The agent

The chart does not scrape agents, since their series grow with the pods. To do so, keep the ports of init containers whose name matches \`cms-[0-9a-f]{6}\`.

${table(header, agentRows())}

## Alerts

[alerts.yaml](../../charts/configmapset/files/alerts.yaml) has the expressions, which assume that a Prometheus sees one cluster.

${table(['Alert', 'Severity', 'After', 'Meaning'], alerts)}
`;
}

function controllerRows(): string[][] {
  const { registry } = createMetrics();
  exportSets(registry, () => undefined);
  // oxlint-disable-next-line no-new -- it registers the metrics of the caches
  new Health(registry);
  const metrics = registry.getMetricsAsArray() as unknown as {
    name: string;
    type: string;
    help: string;
    labelNames: string[];
  }[];
  return metrics
    .filter(({ name }) => name.startsWith('configmapset_'))
    .sort((a, b) => a.name.localeCompare(b.name))
    .map(({ name, type, labelNames, help }) => [code(name), type, labelNames.map(code).join(', '), prose(help)]);
}

function agentRows(): string[][] {
  const status = { podUID: '', hold: false, phase: 'Waiting', initial: false, verified: false } as const;
  return metricsOf({ status, unready: undefined, counters: new Counters() }).map(({ name, help, label, value }) => {
    const values = Object.keys(value).join(', ');
    return [
      code(`configmapset_agent_${name}`),
      name.endsWith('_total') ? 'counter' : 'gauge',
      label ? code(label) + (values && `: ${values}`) : '',
      prose(help),
    ];
  });
}
