import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { AUTO_ANNOTATION } from '@configmapset/api';
import { expect } from 'vitest';
import { chartDir, repositoryRoot } from '../cluster/index.ts';
import { renderChart } from '../support/chart.ts';
import { startGatekeeper } from '../support/gatekeeper.ts';
import {
  busyboxPod,
  configMapSet,
  configMapSets,
  deployment,
  eventually,
  secret,
  isReady,
  test,
} from '../support/index.ts';
import { controllerPods, METRICS_PORT } from '../support/installation.ts';
import { setSays } from '../support/progress.ts';
import { startPrometheus } from '../support/prometheus.ts';

const set = (version, updateStrategy = {}) =>
  configMapSet('app', {
    data: { 'app.conf': version },
    effectPolicy: { type: 'HotUpdate' },
    updateStrategy: { canarySoakSeconds: 0, ...updateStrategy },
  });

/** A Secret has a series only while pods have an older version of it. */
async function holdBackSecret(ns) {
  const container = { envFrom: [{ secretRef: { name: 'token' } }] };
  const adopted = deployment('adopted', { optIn: false, annotations: { [AUTO_ANNOTATION]: 'rollout' }, container });
  await ns.applyAll(secret('token', { TOKEN: 'old' }), adopted);
  await ns.readySet('adopted', 1);
  await ns.patch(configMapSets, 'adopted', { spec: { updateStrategy: { paused: true } } });
  await ns.apply(secret('token', { TOKEN: 'new' }));
}

test('the dashboard, the alerts and the manual speak of the metrics that the controller has', async ({
  client,
  ns,
  onTestFinished,
}) => {
  const replicas = (await controllerPods(client)).filter(isReady);
  const static_configs = [{ targets: replicas.map(({ status }) => `${status.podIP}:${METRICS_PORT}`) }];
  const ask = await startPrometheus({ job_name: 'configmapset', scrape_interval: '1s', static_configs });
  const gates = await startGatekeeper(onTestFinished);
  gates.answer('open', 200);
  const gate = { type: 'initialize-rollout', name: 'open', url: gates.url('open') };
  const withoutData = async (queries) => {
    const answers = await Promise.all(queries.map((query) => ask('query', { query })));
    return queries.filter((_, index) => answers[index].result.length === 0);
  };

  await ns.applyAll(set('v1'), busyboxPod('app'));
  await ns.readySet('app', 1);
  await ns.apply(set('v2', { rolloutPlan: { rolloutWebhooks: [gate] } }));
  await ns.readySet('app', 1);
  await ns.apply(set('v3', { paused: true }));
  await setSays(ns, /^Paused: /);
  await holdBackSecret(ns);

  const objects = await renderChart({ monitoring: { dashboard: { enabled: true } } });
  const dashboard = JSON.parse(objects.find(({ kind }) => kind === 'ConfigMap').data['configmapset.json']);
  const fill = (query) =>
    query.replaceAll('$namespace', ns.name).replaceAll('$set', 'app').replaceAll('$__rate_interval', '1m');
  const queries = dashboard.panels.flatMap(({ targets = [] }) => targets.map(({ expr }) => fill(expr)));
  expect(queries.length).toBeGreaterThan(20);
  await eventually(async () => expect(await withoutData(queries)).toEqual([]), { intervalMs: 500 });

  const choices = {};
  for (const { name, query } of dashboard.templating.list.filter(({ type }) => type === 'query')) {
    const [, selector, label] = /^label_values\((.+), (\w+)\)$/.exec(query);
    choices[name] = await ask(`label/${label}/values`, { 'match[]': fill(selector) });
  }
  expect(choices).toEqual({ namespace: expect.arrayContaining([ns.name]), set: ['adopted', 'app'] });

  const alerts = await readFile(join(chartDir, 'files/alerts.yaml'), 'utf8');
  // An error has no series until one happens.
  const alerted = alerts.match(/configmapset_\w+(\{(?!outcome="error").*?\})?/g);
  await eventually(async () => expect(await withoutData(alerted)).toEqual([]), { intervalMs: 500 });

  const manual = await readFile(join(repositoryRoot, 'docs/reference/metrics.md'), 'utf8');
  const documented = [
    ...manual.matchAll(/^\| `configmapset_(?!agent_(?!queries))([a-z_]+)` \| (?:counter|gauge|histogram) /gm),
  ];
  const exported = Object.keys(await ask('metadata')).filter((name) => name.startsWith('configmapset_'));
  expect(new Set(documented.map(([, name]) => `configmapset_${name}`))).toEqual(new Set(exported));
});
