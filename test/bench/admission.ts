import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { ENABLED_ANNOTATION } from '@configmapset/api';
import { patchBetween } from '@configmapset/core/admission';
import { resources, type Pod } from '@configmapset/kube';
import { execa } from 'execa';
import pLimit from 'p-limit';
import { eventually, release } from '../cluster/index.ts';
import { freePorts } from '../cluster/ports.ts';
import { startSimulatedCluster, type SimulatedCluster } from '../simulated/index.ts';
import { busyboxPod } from '../support/manifests.ts';
import { configMapSet } from '../support/sets.ts';
import { atMost, percentile, round, spread, timed, type Result } from './figures.ts';

const PODS = 1000;
const BURST = 200;
const CONCURRENCY = 16;
/** The values of the label `app`, and the paths of the constant webhook. */
const BASELINES = ['nothing', 'patch'];

/** Bursts of pods through our webhook, and by turns through one that does nothing. No node runs them. */
export async function admission(): Promise<Result> {
  await using cluster = await startSimulatedCluster();
  await cluster.startController();
  const ns = await cluster.namespace('bench');
  await ns.apply(
    configMapSet('ours', { data: { 'app.conf': '1' }, containers: [{ name: 'main', mountPath: '/conf' }] }),
  );
  await ns.readySet('ours');
  let serial = 0;
  const create = (app: string, dryRun = false): Promise<Pod> => {
    const { metadata, spec } = busyboxPod(`${app}-${serial++}`, { optIn: app === 'ours', labels: { app } });
    return cluster.client.create(resources.pods, { metadata: { ...metadata, namespace: ns.name }, spec }, { dryRun });
  };
  const [plain, injected] = [await create('plain', true), await create('ours', true)];
  const { [ENABLED_ANNOTATION]: _optIn, ...annotations } = injected.metadata.annotations ?? {};
  const patch = patchBetween({ metadata: {}, spec: plain.spec }, { metadata: { annotations }, spec: injected.spec });
  using _webhook = await serveConstantWebhook(cluster, patch);
  await eventually(async () => (await create('patch', true)).spec?.initContainers !== undefined);
  // In its first seconds a set is read live for every pod.
  await sleep(5000);

  const times = new Map(['ours', ...BASELINES].map((app): [string, number[]] => [app, []]));
  for (let sent = 0; sent <= PODS; sent += BURST)
    for (const [app, samples] of times)
      samples.push(...(await pLimit(CONCURRENCY).map(Array.from({ length: BURST }), () => timed(() => create(app)))));
  // The first burst warms each path up.
  const [ours = [], nothing = [], constant = []] = Array.from(times.values(), (samples) => samples.slice(BURST));
  const [oursP99Ms, nothingP99Ms, constantP99Ms] = [
    percentile(ours, 99),
    percentile(nothing, 99),
    percentile(constant, 99),
  ];
  return {
    figures: { oursP99Ms, nothingP99Ms, constantP99Ms },
    rows: [
      {
        what: `creating ${PODS} opted-in pods, ${CONCURRENCY} at a time`,
        ours: spread(ours),
        beside: `a webhook that does nothing: ${spread(nothing)}`,
        target: atMost(oursP99Ms / nothingP99Ms, 1.3, '×'),
      },
      {
        what: 'the same',
        ours: `${round(oursP99Ms / constantP99Ms)}× the p99`,
        beside: `one that answers with the same patch, as a constant: ${spread(constant)}`,
      },
    ],
  };
}

/** In a process of its own, as ours is, and with our certificate. */
async function serveConstantWebhook({ client }: SimulatedCluster, patch: readonly object[]): Promise<Disposable> {
  const tls = await client.get(resources.secrets, { namespace: release.namespace, name: `${release.name}-tls` });
  const ours = await client.get(resources.mutatingWebhookConfigurations, { name: release.name });
  const [port] = await freePorts(1);
  const [cert, key] = ['tls.crt', 'tls.key'].map((name) => atob(tls?.data?.[name] ?? ''));
  const input = JSON.stringify({ cert, key, port, patch: btoa(JSON.stringify(patch)) });
  const server = execa(process.execPath, [join(import.meta.dirname, 'constant-webhook.ts')], { input, reject: false });
  const webhooks = BASELINES.map((app) => ({
    name: `${app}.example.com`,
    admissionReviewVersions: ['v1'],
    sideEffects: 'None',
    clientConfig: { url: `https://localhost:${port}/${app}`, caBundle: ours?.webhooks?.[0]?.clientConfig.caBundle },
    objectSelector: { matchLabels: { app } },
    rules: ours?.webhooks?.[0]?.rules,
  }));
  await client.create(resources.mutatingWebhookConfigurations, { metadata: { name: 'constant' }, webhooks });
  return { [Symbol.dispose]: () => void server.kill() };
}
