import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { resources } from '@configmapset/kube';
import { expect, onTestFinished } from 'vitest';
import { chartDir, nodeIp, release, repositoryRoot } from '../cluster/index.ts';
import { renderChart } from '../support/chart.ts';
import { busyboxPod, conditionOf, configMapSet, eventually, isReady, test } from '../support/index.ts';
import { startScraper } from '../support/prometheus-scraper.ts';

const set = (version, updateStrategy = {}) =>
  configMapSet('app', {
    data: { 'app.conf': version },
    effectPolicy: { type: 'HotUpdate' },
    updateStrategy: { canarySoakSeconds: 0, ...updateStrategy },
  });

async function startGate() {
  const server = createServer((_, response) => response.end()).listen(0, nodeIp);
  onTestFinished(() => void server.close());
  await once(server, 'listening');
  return { type: 'initialize-rollout', name: 'open', url: `http://${nodeIp}:${server.address().port}` };
}

test('the dashboard, the alerts and the manual speak of the metrics that the controller has', async ({
  client,
  ns,
}) => {
  const labelSelector = `app.kubernetes.io/instance=${release.name}`;
  const replicas = (await client.list(resources.pods, { namespace: release.namespace, labelSelector })).items;
  const ask = await startScraper(replicas.filter(isReady).map(({ status }) => `${status.podIP}:8080`));
  const withoutData = async (queries) => {
    const answers = await Promise.all(queries.map((query) => ask('query', { query })));
    return queries.filter((_, index) => answers[index].result.length === 0);
  };

  await ns.applyAll(set('v1'), busyboxPod('app'));
  await ns.readySet('app', 1);
  await ns.apply(set('v2', { rolloutPlan: { rolloutWebhooks: [await startGate()] } }));
  await ns.readySet('app', 1);
  await ns.apply(set('v3', { paused: true }));
  await ns.setWhere('app', (paused) => conditionOf(paused, 'Ready').reason === 'Paused');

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
  expect(choices).toEqual({ namespace: expect.arrayContaining([ns.name]), set: ['app'] });

  const alerts = await readFile(join(chartDir, 'files/alerts.yaml'), 'utf8');
  // An error has no series until one happens.
  expect(await withoutData(alerts.match(/configmapset_\w+(\{(?!outcome="error").*?\})?/g))).toEqual([]);

  const manual = await readFile(join(repositoryRoot, 'docs/observability.md'), 'utf8');
  const documented = [...manual.matchAll(/^\| `([a-z_]+)` \| (?:counter|gauge|histogram) /gm)];
  const exported = Object.keys(await ask('metadata')).filter((name) => name.startsWith('configmapset_'));
  expect(new Set(documented.map(([, name]) => `configmapset_${name}`))).toEqual(new Set(exported));
});
