import { cp, mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { parse } from 'yaml';
import { parseSettings } from '../../apps/controller/src/settings.ts';
import { chartDir, release } from '../cluster/index.ts';
import { fetchKubernetesTools } from '../cluster/tools/conda.ts';
import { DIGEST, everyValue } from '../support/chart-values.ts';
import { renderChart } from '../support/chart.ts';

const chart = parse(await readFile(join(chartDir, 'Chart.yaml'), 'utf8'));
const one = (objects, kind) => objects.find((object) => object.kind === kind);
const podOf = (objects) => one(objects, 'Deployment').spec.template;
const containerOf = (objects) => podOf(objects).spec.containers[0];
const settingsOf = (objects) =>
  parseSettings(containerOf(objects).env.find(({ name }) => name === 'CMS_SETTINGS').value);

let plain, full;
beforeAll(async () => {
  await fetchKubernetesTools(['helm']);
  [plain, full] = await Promise.all([renderChart(), renderChart(everyValue)]);
});

describe('every value', () => {
  const { controller, agent, monitoring, networkPolicy } = everyValue;

  test('is changed by these tests', async () => {
    const isGroup = (value) => value?.constructor === Object && Object.keys(value).length > 0;
    const unchanged = (defaults, given, path) => {
      if (path !== '.monitoring.dashboard.labels' && isGroup(defaults)) {
        return Object.keys(defaults).flatMap((key) => unchanged(defaults[key], given?.[key], `${path}.${key}`));
      }
      return JSON.stringify(given ?? defaults) === JSON.stringify(defaults) ? [path] : [];
    };
    expect(unchanged(parse(await readFile(join(chartDir, 'values.yaml'), 'utf8')), everyValue, '')).toEqual([]);
  });

  test("of the controller's pods reaches the Deployment", () => {
    const { imagePullSecrets, nodeSelector, tolerations, affinity, topologySpreadConstraints } = controller;
    expect(one(full, 'Deployment').spec.replicas).toBe(3);
    expect(podOf(full)).toMatchObject({
      metadata: { labels: controller.podLabels, annotations: controller.podAnnotations },
      spec: { imagePullSecrets, nodeSelector, tolerations, affinity, topologySpreadConstraints },
    });
    expect(podOf(full).spec).toMatchObject({ priorityClassName: 'system-cluster-critical', hostNetwork: true });
    expect(containerOf(full)).toMatchObject({
      image: `registry.example.com:5000/platform/cms/controller:1.10@${DIGEST}`,
      imagePullPolicy: 'Always',
      args: expect.arrayContaining(['--log-level=debug', '--webhook-port=10443', '--metrics-port=10080']),
      ports: [{ containerPort: 10_443 }, { containerPort: 10_080 }],
      resources: controller.resources,
    });
  });

  test('of the settings is read back by the controller', () => {
    expect(settingsOf(full)).toEqual({
      name: 'configmapset',
      namespace: release.namespace,
      namespaces: ['shop', '123'],
      certManager: true,
      allowedWebhookHosts: everyValue.rollout.allowedWebhookHosts,
      prometheusUrl: everyValue.prometheus.url,
      triggers: everyValue.triggers,
      secrets: everyValue.secrets,
      presets: everyValue.presets,
      webhookClients: { ca: everyValue.webhook.clientCA, names: ['apiserver'] },
      notifications: { ...everyValue.notifications, directory: containerOf(full).volumeMounts[0].mountPath },
      agent: {
        ...agent,
        initContainer: true,
        image: `registry.example.com:5000/platform/cms/agent:v2@${DIGEST}`,
        imagePullPolicy: 'Always',
        resources: { ...agent.resources, limits: { cpu: '1', memory: '96Mi' } },
      },
    });
  });

  test('of the webhooks and their certificate reaches them', () => {
    const { metadata, webhooks } = one(full, 'MutatingWebhookConfiguration');
    expect(webhooks[0].namespaceSelector.matchExpressions[0].values).toEqual(['shop', '123']);
    expect(webhooks.find(({ name }) => name.startsWith('adopt-pod')).failurePolicy).toBe('Fail');
    expect(metadata.annotations['cert-manager.io/inject-ca-from']).toBe(`${release.namespace}/configmapset`);
    expect(one(full, 'Certificate').spec.issuerRef).toEqual(everyValue.certManager.issuerRef);
  });

  test('of monitoring reaches its object, and the ServiceMonitor finds the metrics Service alone', () => {
    const { labels, enabled: _enabled, ...endpoint } = monitoring.serviceMonitor;
    const monitor = one(full, 'ServiceMonitor');
    expect(monitor).toMatchObject({ metadata: { labels }, spec: { endpoints: [{ port: 'metrics', ...endpoint }] } });
    const wanted = Object.entries(monitor.spec.selector.matchLabels);
    const found = full.filter(
      ({ kind, metadata }) => kind === 'Service' && wanted.every(([key, value]) => metadata.labels[key] === value),
    );
    expect(found).toMatchObject([{ spec: { ports: [{ name: 'metrics', port: 10_080 }] } }]);

    const rule = one(full, 'PrometheusRule');
    const alerts = rule.spec.groups.flatMap(({ rules }) => rules);
    expect(rule.metadata.labels).toMatchObject(monitoring.alerts.labels);
    expect(alerts.map(({ alert }) => alert)).toContain('ConfigMapSetStalled');
    expect(alerts.map(({ alert }) => alert)).not.toContain('ConfigMapSetRolloutSlow');
    for (const alert of alerts) expect(alert.labels).toMatchObject({ team: 'platform', severity: expect.any(String) });

    const { enabled: _on, ...metadata } = monitoring.dashboard;
    expect(one(full, 'ConfigMap').metadata).toMatchObject(metadata);
  });

  test('of the network policy reaches it', () => {
    expect(one(full, 'NetworkPolicy').spec).toMatchObject({
      ingress: [
        { ports: [{ port: 10_443 }], from: networkPolicy.webhookFrom },
        { ports: [{ port: 10_080 }], from: networkPolicy.metricsFrom },
      ],
      egress: networkPolicy.egress,
    });
  });

  test('that is a switch adds or removes its objects', () => {
    const names = (objects) => new Set(objects.map(({ kind, metadata }) => `${kind}/${metadata.name}`));
    expect(names(plain).difference(names(full))).toEqual(
      new Set(['ClusterRole/configmapset-edit', 'ClusterRole/configmapset-view', 'PodDisruptionBudget/configmapset']),
    );
    expect(names(full).difference(names(plain))).toEqual(
      new Set([
        'Certificate/configmapset',
        'ConfigMap/configmapset-dashboard',
        'NetworkPolicy/configmapset',
        'PrometheusRule/configmapset',
        'ResourceQuota/configmapset-priority',
        'Role/configmapset-secrets',
        'RoleBinding/configmapset-secrets',
        'Secret/configmapset-ledger',
        'ServiceMonitor/configmapset',
      ]),
    );
    const secretRule = (objects) =>
      one(objects, 'ClusterRole').rules.find(({ resources }) => resources.includes('secrets'));
    expect(secretRule(plain)).toBeUndefined();
    expect(secretRule(full).verbs).toContain('watch');
  });
});

test("by default the images have the chart's version, and a digest alone replaces it", async () => {
  expect(containerOf(plain).image).toBe(`configmapset-controller:${chart.appVersion}`);
  expect(settingsOf(plain).agent.image).toBe(`configmapset-agent:${chart.appVersion}`);
  const pinned = await renderChart({ agent: { image: { digest: DIGEST } } });
  expect(settingsOf(pinned).agent.image).toBe(`configmapset-agent@${DIGEST}`);
});

test('null removes a default, and a pod label cannot break the selector', async () => {
  const objects = await renderChart({
    controller: { resources: { limits: null }, podLabels: { 'app.kubernetes.io/name': 'other' } },
    agent: { resources: null },
  });
  expect(containerOf(objects).resources).not.toHaveProperty('limits');
  expect(settingsOf(objects).agent.resources).toEqual({});
  expect(podOf(objects).metadata.labels).toEqual(one(objects, 'Deployment').spec.selector.matchLabels);
});

test('secrets.enabled works without the default beside it, which the values of an older release lack', async () => {
  const objects = await renderChart({ secrets: { enabled: true, namespaces: null } });
  const rules = objects.flatMap((object) => (object.kind === 'ClusterRole' ? (object.rules ?? []) : []));
  expect(rules).toContainEqual(expect.objectContaining({ resources: ['secrets'] }));
});

test('notifications add nothing without a receiver, and a receiver needs a Secret that may be absent', async () => {
  expect(await renderChart({ notifications: null })).toEqual(plain);
  expect(await renderChart({ notifications: { clusterName: 'prod', secretName: 'hooks' } })).toEqual(plain);
  expect(podOf(full).spec.volumes).toMatchObject([{ secret: { secretName: 'hooks', optional: true } }]);
  await expect(renderChart({ notifications: { receivers: { ops: { format: 'slack' } } } })).rejects.toThrow(
    /notifications\/secretName/,
  );
});

test('the chart serves as a dependency, with global values and a condition', async () => {
  const parent = await mkdtemp(join(tmpdir(), 'configmapset-parent-chart-'));
  onTestFinished(() => rm(parent, { recursive: true }));
  await cp(chartDir, join(parent, 'charts/configmapset'), { recursive: true });
  const dependencies = [{ name: chart.name, version: chart.version, condition: 'configmapset.enabled' }];
  await writeFile(
    join(parent, 'Chart.yaml'),
    JSON.stringify({ apiVersion: 'v2', name: 'parent', version: '1.0.0', dependencies }),
  );

  const objects = await renderChart({ global: { team: 'a' }, configmapset: { enabled: true } }, parent);

  expect(podOf(objects)).toEqual(podOf(plain));
});

test('bad values are refused, each by its path', async () => {
  const bad = {
    '/image/registry': 'https://registry.example.com',
    '/image/pullPolicy': 'Sometimes',
    '/namespaces': ['Shop'],
    '/controller/replicas': -1,
    '/controller/logLevel': 'trace',
    '/controller/webhookPort': 443,
    '/controller/image/tag': 1.1,
    '/controller/podAnnotations/inject': false,
    '/agent/image/digest': 'abc',
    '/agent/imagePullSecrets': ['a-bare-name'],
    '/agent/resources/limits/memory': '64MB',
    '/agent/sidecarSetRef': { name: 'no-container' },
    '/rollout/allowedWebhookHosts': ['https://gate.example.com'],
    '/prometheus/url': 'prometheus:9090',
    '/triggers/restartsPerMinute': 0,
    '/notifications/secretName': 'https://hooks.example.com',
    '/notifications/receivers/ops/format': 'irc',
    '/notifications/receivers/ops/events': ['paused'],
    '/certManager/issuerRef': { kind: 'ClusterIssuer' },
    '/monitoring/serviceMonitor/interval': '30',
    '/monitoring/alerts/disabled': ['NoSuchAlert'],
    '/networkPolicy/egress': [],
  };
  const values = { replicaCount: 1, rbac: { agregate: true } };
  for (const [path, value] of Object.entries(bad)) {
    const keys = path.split('/').slice(1);
    keys.slice(0, -1).reduce((parent, key) => (parent[key] ??= {}), values)[keys.at(-1)] = value;
  }

  const { stderr } = await renderChart(values).catch((error) => error);

  for (const fault of [...Object.keys(bad), 'replicaCount', 'agregate']) expect(stderr).toContain(fault);
  await expect(renderChart({ controller: { metricsPort: 9443 } })).rejects.toThrow('must differ');
  await expect(renderChart({ triggers: { reloaderIgnoredNamespaces: ['a'] } })).rejects.toThrow('does nothing');
});

test.each([
  [{}, false],
  [{ agent: { image: { tag: '9' } }, controller: { image: { tag: '9' } } }, false],
  [{ agent: { image: { tag: '0.0.9' } } }, true],
  [{ agent: { image: { digest: DIGEST } } }, true],
  [{ agent: { image: { digest: DIGEST }, initContainer: false } }, false],
  [{ agent: { initContainer: true } }, true],
])('with the values %j, whether every pod gets an init container is %s', async (values, expected) => {
  expect(settingsOf(await renderChart(values)).agent.initContainer).toBe(expected);
});
