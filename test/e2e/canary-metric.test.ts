// The chart knows one Prometheus, so all that needs its port is in this file.
import { expect } from 'vitest';
import { nodeIp } from '../cluster/index.ts';
import { busyboxPod, test } from '../support/index.ts';
import { failedSet, setSays, verdictOf, versionOf } from '../support/progress.ts';
import { startPrometheus } from '../support/prometheus.ts';
import { servedVersions, versionedSet, watchingApp } from '../support/versioned-apps.ts';

const scraping = (pods) => ({
  job_name: 'pods',
  scrape_interval: '500ms',
  metrics_path: '/metrics.txt',
  static_configs: pods.map(({ metadata, status }) => ({
    targets: [`${status.podIP}:8080`],
    labels: { pod: metadata.name },
  })),
});

const data = (version, errors) => ({
  'index.html': version,
  'metrics.txt': errors === undefined ? '' : `errors{version="${version}"} ${errors}\n`,
});

function measured(version, errors) {
  const query = `errors{pod=~"$(UPDATED_PODS)", version="${version}"}`;
  const canaryMetric = [{ name: 'errors', query, metricsRange: { max: '0.1' }, intervalSeconds: 1 }];
  return versionedSet(version, {
    data: data(version, errors),
    updateStrategy: { canarySoakSeconds: 1, rolloutPlan: { canaryMetric } },
  });
}

test('a metric lets a revision pass only when it is in range, and rolls it back when it is not', async ({ ns }) => {
  const member = (name) => busyboxPod(name, watchingApp({ labels: { app: 'app' } }));
  // A pattern that left the dots of the members' names unescaped would match these failing bystanders too.
  const bystanders = ['app-a', 'app-b'];
  await ns.applyAll(measured('v1', 0), versionedSet('v2', { data: data('v2', 9) }, 'other'));
  await ns.applyAll(member('app.a'), member('app.b'), busyboxPod('other', watchingApp()));
  await Promise.all([ns.readySet('app', 2), ns.readySet('other', 1)]);
  const [other] = await ns.pods('app=other');
  const watcher = await ns.watchPods('app=app');
  const served = () => servedVersions(ns, 'app=app');

  await ns.apply(measured('v2', 0.05));
  await setSays(ns, /^AwaitingMetric: .*metric errors cannot be read: the connection failed/);
  expect(await served()).toEqual(['v1', 'v2']);
  const targets = [...(await ns.pods('app=app')), ...bystanders.map((name) => ({ ...other, metadata: { name } }))];
  await startPrometheus(scraping(targets), `${nodeIp}:9090`);
  await ns.readySet('app', 2);
  expect(await served()).toEqual(['v2', 'v2']);

  await ns.apply(measured('mute'));
  await setSays(ns, /^AwaitingMetric: .*metric errors has no data/);
  await ns.apply(measured('unsure', 'NaN'));
  await setSays(ns, /^AwaitingMetric: .*metric errors is NaN/);
  await ns.apply(measured('faulty', 0.5));

  expect(verdictOf(await failedSet(ns, 2))).toMatch(/^MetricOutOfRange: .*metric errors is 0.5, above 0.1/);
  expect(await served()).toEqual(['v2', 'v2']);
  expect(watcher.peak((pod) => ['mute', 'unsure', 'faulty'].includes(versionOf(pod)))).toBe(1);
});
