import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { repositoryRoot } from '../cluster/index.ts';
import { fetchKubernetesTools } from '../cluster/tools/conda.ts';
import { fetchNodeTools } from '../cluster/tools/debian.ts';
import { missingPrograms, toolPath } from '../cluster/tools/path.ts';
import { renderChart } from '../support/chart.ts';

const folder = await mkdtemp(join(tmpdir(), 'configmapset-alerts-'));
afterAll(() => rm(folder, { recursive: true }));
const promtool = (...args) => execa('promtool', args, { cwd: folder, env: { PATH: toolPath }, all: true });

const of = (set) => `set_namespace="shop",set="${set}"`;
const condition = (set, type, instance = 'a') => `set_condition{${of(set)},condition="${type}",instance="${instance}"}`;
const admission = (suffix, labels) => `admission_duration_seconds_${suffix}{webhook="inject-pod",${labels}}`;
const latency = (within5, within10) => ({
  [admission('bucket', 'outcome="admitted",le="5"')]: `0+${within5}x90`,
  [admission('bucket', 'outcome="admitted",le="10"')]: `0+${within10}x90`,
  [admission('bucket', 'outcome="admitted",le="+Inf"')]: `0+${within10}x90`,
});
const passes = (outcome) => `reconcile_duration_seconds_count{outcome="${outcome}"}`;
const DAY = 86_400;

/** For each alert, 90 minutes of samples on which it fires at the end, and a near miss on which it does not. */
const cases = {
  ConfigMapSetStalled: {
    fires: { [condition('web', 'Stalled')]: '1x88 stale', [condition('web', 'Stalled', 'b')]: '_x89 1 1' },
    rests: { [condition('web', 'Stalled')]: '0x88 1 1', [condition('web', 'Ready')]: '1x90' },
    namespace: 'shop',
  },
  ConfigMapSetRolloutSlow: {
    fires: { [condition('web', 'Reconciling')]: '1x90' },
    rests: { [condition('web', 'Reconciling')]: '0x40 1x49' },
    namespace: 'shop',
  },
  ConfigMapSetPodsUninjected: {
    fires: { [`set_pods{${of('web')},state="uninjected"}`]: '2x90' },
    rests: {
      [`set_pods{${of('web')},state="uninjected"}`]: '0x70 2x19',
      [`set_pods{${of('web')},state="total"}`]: '2x90',
    },
    namespace: 'shop',
  },
  ConfigMapSetSecretLagging: {
    fires: { [`set_secret_lagging{${of('web')},secret="tls"}`]: '1x90' },
    rests: { [`set_secret_lagging{${of('web')},secret="tls"}`]: '_x80 1x10' },
    namespace: 'shop',
  },
  ConfigMapSetNoLeader: {
    fires: { 'leader{instance="a"}': '1x60 stale', 'leader{instance="b"}': '0x90' },
    rests: { 'leader{instance="a"}': '1x87 stale', 'leader{instance="b"}': '0x90' },
  },
  ConfigMapSetAdmissionErrors: {
    fires: { [admission('count', 'outcome="error"')]: '0+1x90', [admission('count', 'outcome="admitted"')]: '0+9x90' },
    rests: { [admission('count', 'outcome="error"')]: '0+1x90', [admission('count', 'outcome="refused"')]: '0+99x90' },
  },
  ConfigMapSetAdmissionSlow: { fires: latency(90, 100), rests: latency(999, 1000) },
  ConfigMapSetReconcileErrors: {
    fires: { [passes('error')]: '0+5x90', [passes('ok')]: '0+5x90' },
    rests: { [passes('error')]: '0+1x90', [passes('ok')]: '0+9x90' },
  },
  ConfigMapSetWatchSilent: {
    fires: { 'watch_silence_seconds{cache="pods",instance="a"}': '5x87 100+60x2' },
    rests: { 'watch_silence_seconds{cache="pods",instance="a"}': '35x90' },
  },
  ConfigMapSetCertificateExpiring: {
    fires: { 'certificate_expiry_timestamp_seconds{instance="a"}': `${6 * DAY}x90` },
    rests: {
      'certificate_expiry_timestamp_seconds{instance="a"}': `${8 * DAY}x90`,
      'certificate_expiry_timestamp_seconds{instance="b"}': '0x90',
    },
  },
  ConfigMapSetTriggersBlocked: {
    fires: { 'trigger_workloads{state="blocked"}': '1x90' },
    rests: { 'trigger_workloads{state="blocked"}': '0x90', 'trigger_workloads{state="pending"}': '3x90' },
  },
  ConfigMapSetNotificationsFailing: {
    fires: { 'notification_receivers{state="no_url"}': '1x90' },
    rests: { 'notification_receivers{state="failing"}': '0x80 1x9', 'notification_receivers{state="ok"}': '2x90' },
  },
};

let alerts;
beforeAll(async () => {
  await fetchKubernetesTools(['helm']);
  if (missingPrograms(['promtool']).length > 0) await fetchNodeTools();
  const objects = await renderChart({ monitoring: { alerts: { enabled: true } } });
  const { spec } = objects.find(({ kind }) => kind === 'PrometheusRule');
  alerts = spec.groups.flatMap(({ rules }) => rules.map(({ alert }) => alert));
  await writeFile(join(folder, 'rules.json'), JSON.stringify(spec));
});

test('promtool accepts the rules, and each has a case here and a line in the runbook', async () => {
  expect((await promtool('check', 'rules', 'rules.json')).all).toContain(`SUCCESS: ${alerts.length} rules`);
  expect(Object.keys(cases)).toEqual(alerts);
  const manual = await readFile(join(repositoryRoot, 'docs/runbook.md'), 'utf8');
  for (const alert of alerts) expect(manual).toContain(`| \`${alert}\` |`);
});

test('each alert fires on its fault, and not on a near miss', async () => {
  // promtool opens a database for each scenario, so all alerts share two.
  const tests = ['fires', 'rests'].map((name) => ({
    name,
    interval: '1m',
    input_series: Object.values(cases)
      .flatMap((samples) => Object.entries(samples[name]))
      .map(([series, values]) => ({ series: `configmapset_${series}`, values })),
    promql_expr_test: Object.entries(cases).map(([alert, { namespace }]) => ({
      expr: `count by (namespace) (ALERTS{alertname="${alert}",alertstate="firing"})`,
      eval_time: '90m',
      exp_samples: name === 'fires' ? [{ labels: namespace ? `{namespace="${namespace}"}` : '{}', value: 1 }] : [],
    })),
  }));
  await writeFile(join(folder, 'tests.json'), JSON.stringify({ rule_files: ['rules.json'], tests }));

  expect((await promtool('test', 'rules', 'tests.json')).all).toContain('SUCCESS');
});
