interface Panel {
  title: string;
  description: string;
  /** Default: a graph over time. */
  type?: 'stat' | 'table';
  unit?: string;
  /** For a stat: any value above 0 needs attention. */
  alarming?: boolean;
  /** By legend. */
  queries: Record<string, string>;
}

const CHOSEN = 'set_namespace=~"$namespace", set=~"$set"';
const datasource = { type: 'prometheus', uid: '${datasource}' };

/** While the lead changes hands, two replicas may report a set. */
const perSet = (metric: string, label: string, matcher: string): string =>
  `max by (set_namespace, set, ${label}) (configmapset_set_${metric}{${CHOSEN}, ${label}${matcher}})`;
const condition = (type: string): string => perSet('condition', 'condition', `="${type}"`);
const pods = (state: string): string => `sum(${perSet('pods', 'state', `="${state}"`)})`;
const rate = (metric: string, by?: string): string =>
  `sum${by ? ` by (${by}) ` : ''}(rate(configmapset_${metric}[$__rate_interval]))`;
const quantile = (q: number, metric: string, by?: string): string =>
  `histogram_quantile(${q}, ${rate(`${metric}_bucket`, by ? `le, ${by}` : 'le')})`;
/** Every Node.js process has the `process_` metrics, so they are joined with one of ours. */
const ours = (query: string): string => `${query} and on (job, instance) configmapset_leader`;

const stat = (title: string, description: string, query: string, alarming = false): Panel => ({
  title,
  description,
  type: 'stat',
  alarming,
  queries: { [title]: query },
});
const graph = (title: string, description: string, unit: string, queries: Panel['queries']): Panel => ({
  title,
  description,
  unit,
  queries,
});

/** Each row has lines of panels, which share its width evenly. */
const ROWS: Record<string, Panel[][]> = {
  'Chosen sets': [
    [
      stat('Ready', 'Sets whose spec is met.', `sum(${condition('Ready')})`),
      stat('Rolling out', 'Sets that are on their way.', `sum(${condition('Reconciling')})`),
      stat('Stalled', 'Sets that have failed, or cannot go on.', `sum(${condition('Stalled')})`, true),
      stat('Pods without an agent', 'They match a set, but were never injected.', pods('uninjected'), true),
      stat('Unreachable pods', 'Unscheduled, or on a dead node.', pods('unreachable'), true),
    ],
    [
      graph('Pods', 'A rollout is done when updated meets expected.', 'short', {
        '{{state}}': `sum by (state) (${perSet('pods', 'state', '=~"total|available|updated|expected"')})`,
      }),
      {
        title: 'Sets that are not Ready',
        description: '`kubectl cms status` says what each is waiting for.',
        type: 'table',
        queries: { sets: `${condition('Ready')} == 0` },
      },
    ],
  ],
  'All rollouts': [
    [
      graph('Rollouts', 'How many started, completed and failed.', 'short', {
        '{{outcome}}': 'sum by (outcome) (increase(configmapset_rollouts_total[$__rate_interval]))',
      }),
      graph('Pod updates', 'Verified: the app proved its reload. Delivered: no proof was asked for.', 'ops', {
        '{{effect}} {{outcome}}': rate('pod_update_duration_seconds_count', 'effect, outcome'),
      }),
      graph('Time to update one pod', 'Hooks and restarts included.', 's', {
        '{{effect}} median': quantile(0.5, 'pod_update_duration_seconds', 'effect'),
        '{{effect}} p99': quantile(0.99, 'pod_update_duration_seconds', 'effect'),
      }),
    ],
    [
      graph('Queries to agents', "The route log means that the network forbids a call to the pod's IP.", 'ops', {
        '{{route}} {{outcome}}': rate('agent_queries_total', 'route, outcome'),
        nudges: rate('nudges_total'),
      }),
      graph('Gates and metrics', "Calls to a plan's webhooks and to Prometheus.", 'ops', {
        '{{kind}} {{outcome}}': rate('outbound_calls_total', 'kind, outcome'),
      }),
      graph('Triggers', 'Workloads that wait for a restart or are blocked, and restarts.', 'short', {
        '{{state}}': 'sum by (state) (configmapset_trigger_workloads{state!="current"})',
        restarts: 'sum(increase(configmapset_trigger_restarts_total[$__rate_interval]))',
      }),
    ],
  ],
  Admission: [
    [
      graph('Requests', 'Refused: the object is at fault. Error: the controller could not decide.', 'reqps', {
        '{{webhook}} {{outcome}}': rate('admission_duration_seconds_count', 'webhook, outcome'),
      }),
      graph('Latency, p99', 'The API server gives up after 10 s.', 's', {
        '{{webhook}}': quantile(0.99, 'admission_duration_seconds', 'webhook'),
      }),
      graph('Certificate', 'The time until it expires.', 's', {
        '{{instance}}': '(configmapset_certificate_expiry_timestamp_seconds > 0) - time()',
      }),
    ],
  ],
  Controller: [
    [
      graph('Replicas', 'One of them should lead.', 'short', {
        up: 'count(configmapset_leader)',
        leading: 'sum(configmapset_leader)',
      }),
      graph('Queue', 'Sets that wait for a worker, and reconciles a second.', 'short', {
        waiting: 'sum(configmapset_queue_depth)',
        'reconciles {{outcome}}': rate('reconcile_duration_seconds_count', 'outcome'),
      }),
      graph('Time for a reconcile, p99', 'In the queue, and at work.', 's', {
        waiting: quantile(0.99, 'queue_wait_seconds'),
        working: quantile(0.99, 'reconcile_duration_seconds'),
      }),
      graph('API requests', 'Code 0 is a request that got no answer.', 'reqps', {
        '{{code}}': rate('api_requests_total', 'code'),
      }),
    ],
    [
      graph('Watch silence', 'A replica turns unready at 90 s.', 's', {
        '{{cache}}': 'max by (cache) (configmapset_watch_silence_seconds)',
      }),
      graph('Cached objects', 'Memory grows with these.', 'short', {
        '{{cache}}': 'max by (cache) (configmapset_cache_objects)',
      }),
      graph('Memory', 'Resident, by replica.', 'bytes', { '{{instance}}': ours('process_resident_memory_bytes') }),
      graph('CPU', 'Cores, by replica.', 'short', {
        '{{instance}}': ours('rate(process_cpu_seconds_total[$__rate_interval])'),
      }),
    ],
  ],
};

function render({ title, description, type, unit, alarming, queries }: Panel): object {
  const steps = [{ color: 'green', value: null }, ...(alarming ? [{ color: 'red', value: 1 }] : [])];
  const columns = {
    excludeByName: { Time: true, Value: true, condition: true },
    renameByName: { set_namespace: 'namespace' },
  };
  return {
    type: type ?? 'timeseries',
    title,
    description,
    datasource,
    fieldConfig: { defaults: { unit, min: 0, thresholds: { mode: 'absolute', steps } }, overrides: [] },
    targets: Object.entries(queries).map(([legendFormat, expr], index) => ({
      refId: String.fromCodePoint(65 + index),
      expr,
      legendFormat,
      ...(type && { instant: true }),
      ...(type === 'table' && { format: 'table' }),
    })),
    ...(type === 'table' && { transformations: [{ id: 'organize', options: columns }] }),
  };
}

function layOut(): object[] {
  const panels: object[] = [];
  let y = 0;
  for (const [title, lines] of Object.entries(ROWS)) {
    panels.push({ type: 'row', title, collapsed: false, gridPos: { x: 0, y: y++, w: 24, h: 1 } });
    for (const line of lines) {
      const h = line.every(({ type }) => type === 'stat') ? 4 : 8;
      const edge = (index: number): number => Math.round((24 * index) / line.length);
      for (const [index, panel] of line.entries()) {
        panels.push({ ...render(panel), gridPos: { x: edge(index), y, w: edge(index + 1) - edge(index), h } });
      }
      y += h;
    }
  }
  return panels.map((panel, index) => ({ id: index + 1, ...panel }));
}

export function dashboard(): object {
  const choice = { type: 'query', datasource, refresh: 2, sort: 1, multi: true, includeAll: true, allValue: '.+' };
  const all = { text: 'All', value: '$__all' };
  return {
    uid: 'configmapset',
    title: 'ConfigMapSet',
    tags: ['kubernetes', 'configmapset'],
    schemaVersion: 39,
    graphTooltip: 1,
    refresh: '30s',
    time: { from: 'now-3h', to: 'now' },
    templating: {
      list: [
        { name: 'datasource', label: 'Data source', type: 'datasource', query: 'prometheus' },
        { name: 'namespace', ...choice, current: all, query: 'label_values(configmapset_set_pods, set_namespace)' },
        {
          name: 'set',
          ...choice,
          current: all,
          query: 'label_values(configmapset_set_pods{set_namespace=~"$namespace"}, set)',
        },
      ],
    },
    panels: layOut(),
  };
}
