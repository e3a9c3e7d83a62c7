import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { isConditionTrue } from '@configmapset/api';
import type { KubeClient } from '@configmapset/kube';
import { nodeIp } from '../cluster/index.ts';
import { configMap, deployment } from '../support/manifests.ts';
import type { TestNamespace } from '../support/namespace.ts';
import { configMapSet, configMapSets } from '../support/sets.ts';
import { atMost, median, spread, type Result } from './figures.ts';
import { rest } from './latency.ts';
import { observeSets } from './until.ts';

const SAMPLES = 20;

/** From an edit of a ConfigMap until the app hears of it: through a view, and through a plain set with `dataFrom`. */
export async function views(ns: TestNamespace, client: KubeClient): Promise<Result> {
  const app = createServer((_request, response) => response.end()).listen(0, nodeIp);
  await once(app, 'listening');
  using _app = { [Symbol.dispose]: () => void app.close() };
  await using sets = await observeSets(client, ns.name);
  const common = {
    effectPolicy: {
      type: 'PostHook' as const,
      postHook: { httpGet: [{ host: nodeIp, port: (app.address() as AddressInfo).port }] },
    },
    updateStrategy: { canarySoakSeconds: 0 },
  };
  const mounting = {
    container: { volumeMounts: [{ name: 'conf', mountPath: '/conf' }] },
    spec: { volumes: [{ name: 'conf', configMap: { name: 'view' } }] },
  };
  await ns.applyAll(
    ...['plain', 'view'].map((name) => configMap(name, { 'app.conf': '0' })),
    configMapSet('plain', {
      dataFrom: [{ configMapRef: { name: 'plain' } }],
      containers: [{ name: 'main', mountPath: '/conf' }],
      ...common,
    }),
    configMapSet('view', { selector: undefined, workloadRef: { kind: 'Deployment', name: 'view' }, ...common }),
    deployment('plain'),
    deployment('view', mounting),
  );
  await Promise.all([ns.readySet('plain', 1), ns.readySet('view', 1)]);

  const times = { plain: [] as number[], view: [] as number[] };
  for (let value = 1; value <= SAMPLES; value++) {
    for (const [name, samples] of Object.entries(times)) {
      const before = await ns.get(configMapSets, name);
      await rest();
      const called = once(app, 'request');
      const startedAt = performance.now();
      await ns.apply(configMap(name, { 'app.conf': String(value) }));
      await called;
      samples.push(performance.now() - startedAt);
      await sets.until(
        before,
        ({ status }) => status?.currentRevision !== before.status?.currentRevision && isConditionTrue(status, 'Ready'),
      );
    }
  }
  const [plain, view] = [median(times.plain), median(times.view)];
  return {
    figures: { plainP50Ms: plain, viewP50Ms: view },
    rows: [
      {
        what: `one pod with a view: edit to hook, ${SAMPLES} times`,
        ours: spread(times.view),
        beside: `a plain set with dataFrom: ${spread(times.plain)}`,
        target: atMost(view / plain, 1.2, '×'),
      },
    ],
  };
}
