import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { hostname } from 'node:os';
import { EventRecorder, LeaderElection, pause } from '@configmapset/kube';
import { isAdoptedSource, runAdoption } from './adoption/index.ts';
import { startCertificates, type CertificateOptions } from './certificates/index.ts';
import { createCaches } from './cluster/caches.ts';
import { Histories } from './cluster/history.ts';
import { Kruise } from './cluster/kruise.ts';
import { LiveReads } from './cluster/live-reads.ts';
import { Membership } from './cluster/membership.ts';
import { OptedInWorkloads } from './cluster/opted-in-workloads.ts';
import { PodScope } from './cluster/pod-scope.ts';
import { SetIndex } from './cluster/set-index.ts';
import { SigningKey } from './cluster/signing-key.ts';
import { SourceWatch } from './cluster/source-watch.ts';
import { ContentRenderer } from './content/renderer.ts';
import type { Context } from './context.ts';
import { Health } from './health.ts';
import { PACE, runNotifications } from './notifications/index.ts';
import { serveProbes } from './probes.ts';
import { exportSets } from './sets/gauges.ts';
import { runSets } from './sets/run.ts';
import { serves, type Settings } from './settings.ts';
import { runTriggers } from './triggers/index.ts';
import { admissionRoutes } from './webhook/routes.ts';
import { WebhookServer } from './webhook/server.ts';

export interface Listening {
  address?: string;
  webhookPort: number;
  metricsPort: number;
  drainSeconds: number;
}

/** Runs one replica until `stop` aborts. Every replica keeps the caches and answers admission; the leader writes. */
export async function runController(
  base: Pick<Context, 'client' | 'settings' | 'metrics' | 'log'>,
  listening: Listening,
  stop: AbortSignal,
): Promise<void> {
  const { client, settings, metrics, log } = base;
  const stopped = stop.aborted ? Promise.resolve() : once(stop, 'abort');
  const caches = createCaches(client, settings, (pod): boolean => podScope.keeps(pod), log);
  const key = new SigningKey(client, { namespace: settings.namespace, name: `${settings.name}-key` }, log);
  const setIndex = new SetIndex(caches.sets);
  const context: Context = {
    ...base,
    caches,
    key,
    livePods: new LiveReads(caches.pods, { urgent: true }),
    setIndex,
    membership: new Membership(caches, setIndex, key),
    workloads: new OptedInWorkloads(client, caches, setIndex),
    histories: new Histories(caches.revisions),
    kruise: new Kruise(client),
    renderer: new ContentRenderer(),
    events: new EventRecorder(client, { component: 'configmapset-controller', instance: hostname(), log }),
  };

  const podScope = new PodScope(context);

  const health = new Health(metrics.registry);
  for (const [name, informer] of Object.entries(caches))
    health.watch(name, informer === caches.pods ? informer : informer.start());
  void podScope.start();
  const warm = Promise.all([key.loaded, ...Object.values(caches).map(({ synced }) => synced)]);
  const webhook = new WebhookServer(admissionRoutes(context, warm), context, settings.webhookClients);
  const certificates = startCertificates(client, {
    ...certificateOptions(settings),
    onChange: (pair) => webhook.useKeyPair(pair),
    log,
  });
  health.require('the caches are not filled yet', () => Object.values(caches).every(({ hasSynced }) => hasSynced));
  health.require('the signing key is not loaded', () => key.isLoaded);
  health.require('there is no certificate that the API server trusts', () => certificates.ready());
  health.require('the replica is stopping', () => !stop.aborted);
  await webhook.listen(listening.webhookPort, listening.address);
  await serveProbes(health, metrics.registry, listening.metricsPort, listening.address);

  const election: LeaderElection = new LeaderElection(client, {
    namespace: settings.namespace,
    name: settings.name,
    identity: `${hostname()}_${randomUUID()}`,
    lead: (leadership) => {
      const guarded = client.guarded(() => !leadership.aborted && election.isLeader());
      return lead({ ...context, client: guarded }, health, leadership);
    },
    log,
  });
  exportSets(metrics.registry, () => (election.isLeader() ? caches.sets.list() : undefined));
  await Promise.race([warm, stopped]);
  if (!stop.aborted) election.start();

  await stopped;
  log.info('Stopping');
  // The API server goes on calling until it has seen this pod leave the Service.
  webhook.drain();
  await Promise.all([election.stop(), pause(listening.drainSeconds * 1000)]);
  await Promise.all([webhook.close(), context.events.stop()]);
  await Promise.all([context.renderer.close(), certificates.stop(), key.stop(), podScope.stop()]);
}

async function lead(context: Context, health: Health, leadership: AbortSignal): Promise<void> {
  const { client, caches, key, events, metrics, settings, log } = context;
  const sources = new SourceWatch(client, caches.configMaps, settings, log);
  // A namespace whose Role has gone must not cost the replica its health, so only a watch of all is judged.
  if (sources.allSecrets) leadership.addEventListener('abort', health.watch('secrets', sources.allSecrets));
  await Promise.all([
    notify(context, leadership),
    runSets({ ...context, sources }, leadership),
    runAdoption({ ...context, sources }, leadership),
    runTriggers(
      {
        client,
        sources,
        get key() {
          return key.value;
        },
        serves: (namespace) => serves(settings, namespace),
        isAdopted: (namespace, workload, id) => isAdoptedSource(context, namespace, workload, id),
        events,
        metrics: metrics.triggers,
        settings: settings.triggers,
        log,
        watched: (name, informer) => leadership.addEventListener('abort', health.watch(name, informer)),
      },
      leadership,
    ),
  ]).finally(() => sources.stop());
}

async function notify({ client, caches, metrics, settings, log }: Context, leadership: AbortSignal): Promise<void> {
  const { namespace, name, notifications } = settings;
  if (!notifications) return;
  const ledgerRef = { namespace, name: `${name}-ledger` };
  await runNotifications(
    { client, sets: caches.sets, ledgerRef, settings: notifications, metrics: metrics.notifications, log, pace: PACE },
    leadership,
  );
}

function certificateOptions(settings: Settings): Omit<CertificateOptions, 'onChange' | 'log'> {
  const { name, namespace, certManager, webhookHosts } = settings;
  return {
    namespace,
    secretName: `${name}-tls`,
    hosts: webhookHosts ?? [`${name}-webhook.${namespace}.svc`],
    mutatingWebhookConfiguration: name,
    validatingWebhookConfiguration: name,
    certManager,
    labels: { 'app.kubernetes.io/name': 'configmapset' },
  };
}
