import {
  Informer,
  isApiError,
  type KubeClient,
  type MutatingWebhookConfiguration,
  type Resource,
  resources,
  type Secret,
  type ValidatingWebhookConfiguration,
  WorkQueue,
} from '@configmapset/kube';
import { type Identity, isValidAt, type KeyPair, readIdentity, secretData } from './pem.ts';
import { type Plan, planCertificates, type Policy } from './plan.ts';
import type { CertificateSource, SourceOptions } from './source.ts';

export interface SelfSignedOptions extends SourceOptions, Partial<Policy> {
  hosts: string[];
  mutatingWebhookConfiguration: string;
  validatingWebhookConfiguration: string;
  /** For the Secret, where this creates it. */
  labels?: Record<string, string> | undefined;
}

type Configuration = MutatingWebhookConfiguration | ValidatingWebhookConfiguration;

interface WatchedConfiguration {
  resource: Resource<Configuration>;
  informer: Informer<Configuration>;
}

const FIELD_MANAGER = 'configmapset-certificates';
const KEY = 'certificates';
const HOUR_MS = 3_600_000;

/**
 * Keeps a certificate in the Secret and its CA on the webhooks. Every replica runs one: each write names the version
 * that it was planned on, so of two that race, one loses and plans again.
 */
export class SelfSignedCertificates implements CertificateSource {
  readonly #client: KubeClient;
  readonly #options: SelfSignedOptions;
  readonly #policy: Policy;
  readonly #secrets: Informer<Secret>;
  readonly #configurations: WatchedConfiguration[];
  readonly #queue: WorkQueue;
  #served: Identity | undefined;
  #trusted = false;
  #seen = { state: '', since: 0 };

  constructor(client: KubeClient, options: SelfSignedOptions) {
    const { namespace, secretName, log } = options;
    const { hosts, lifetimeMs = 365 * 24 * HOUR_MS, settleMs = 5000, overlapMs = HOUR_MS } = options;
    if (hosts.length === 0 || !hosts.every((host) => /^[a-z\d][a-z\d.-]*$|^[a-f\d.]*:[a-f\d:.]+$/i.test(host))) {
      throw new TypeError(`The webhook certificate needs DNS names or IP addresses, not ${JSON.stringify(hosts)}`);
    }
    this.#client = client;
    this.#options = options;
    this.#policy = { hosts, lifetimeMs, settleMs, overlapMs };
    this.#queue = new WorkQueue({
      work: (_key, signal) => this.#reconcile(signal),
      backoff: { firstMs: 100, maxMs: 10_000 },
      onError: (error) => {
        const lostRace = isApiError(error, 409);
        log[lostRace ? 'debug' : 'error'](
          { error: String(error) },
          'Cannot update the webhook certificate; will retry',
        );
      },
    });

    const watch = (resource: Resource<Configuration>, name: string): WatchedConfiguration => ({
      resource,
      informer: new Informer(client, resource, { name, log }),
    });
    this.#secrets = new Informer(client, resources.secrets, { namespace, name: secretName, log });
    this.#configurations = [
      watch(resources.mutatingWebhookConfigurations, options.mutatingWebhookConfiguration),
      watch(resources.validatingWebhookConfigurations, options.validatingWebhookConfiguration),
    ];
    for (const informer of this.#informers) {
      informer.onChange(() => this.#queue.add(KEY));
      void informer.start().synced.then(() => this.#queue.add(KEY));
    }
  }

  get current(): KeyPair | undefined {
    return this.#served && { cert: this.#served.cert, key: this.#served.key };
  }

  /** A webhook configuration that does not exist needs no bundle, so removing one does not take the other down. */
  ready(): boolean {
    return this.#trusted && this.#served !== undefined && isValidAt(this.#served.cert, Date.now());
  }

  async stop(): Promise<void> {
    await Promise.all([this.#queue.stop(), ...this.#informers.map((informer) => informer.stop())]);
  }

  get #informers(): (Informer<Secret> | Informer<Configuration>)[] {
    return [this.#secrets, ...this.#configurations.map(({ informer }) => informer)];
  }

  async #reconcile(signal: AbortSignal): Promise<void> {
    if (!this.#informers.every((informer) => informer.hasSynced)) return;
    let plan = this.#planAndServe();
    if (plan.issue || plan.bundle) {
      // On a stale Secret, the CA that the other replicas serve would look like one to drop.
      await Promise.all(this.#informers.map((each) => each.refresh(undefined, undefined, { signal, urgent: true })));
      plan = this.#planAndServe();
    }
    // Timers do not follow the wall clock through a suspend or a correction, and certificates do.
    this.#queue.addAfter(KEY, Math.min(plan.recheckMs, HOUR_MS));

    const { issue, bundle } = plan;
    const writes = await Promise.allSettled([
      ...(issue ? [this.#writeSecret(issue, signal)] : []),
      ...(bundle ? this.#configurations.map((each) => this.#writeBundle(each, bundle, signal)) : []),
    ]);
    for (const write of writes) if (write.status === 'rejected') throw write.reason;
  }

  #planAndServe(): Plan {
    const stored = readIdentity(this.#secrets.list()[0]);
    const bundles = this.#configurations
      .flatMap(({ informer }) => informer.list()[0]?.webhooks ?? [])
      .map(({ clientConfig }) => clientConfig.caBundle);
    const state = JSON.stringify([stored?.cert, bundles]);
    if (state !== this.#seen.state) this.#seen = { state, since: performance.now() };
    const quietMs = performance.now() - this.#seen.since;

    const plan = planCertificates({ stored, served: this.#served, bundles, quietMs, now: Date.now() }, this.#policy);
    if (plan.serve && plan.serve.cert !== this.#served?.cert) {
      this.#options.onChange({ cert: plan.serve.cert, key: plan.serve.key });
      this.#served = plan.serve;
      this.#options.log.info('Serving a new webhook certificate');
    }
    this.#trusted = plan.trusted;
    return plan;
  }

  async #writeSecret({ hosts, reason }: NonNullable<Plan['issue']>, signal: AbortSignal): Promise<void> {
    const { namespace, secretName: name, labels, log } = this.#options;
    const [old] = this.#secrets.list();
    // Most processes never issue a certificate, and need not hold the library in memory.
    const { issue } = await import('./issue.ts');
    const data = secretData(await issue(hosts, Date.now(), this.#policy.lifetimeMs));
    const call = { fieldManager: FIELD_MANAGER, signal, urgent: true };
    const fresh = { metadata: { namespace, name, labels }, type: 'kubernetes.io/tls', data };
    const patch = { metadata: { resourceVersion: old?.metadata.resourceVersion }, data };
    const written = old
      ? await this.#client.patch(resources.secrets, old.metadata, patch, call)
      : await this.#client.create(resources.secrets, fresh, call);
    this.#secrets.record(written);
    log.info({ namespace, secret: name, reason }, 'Issued a webhook certificate');
  }

  async #writeBundle(watched: WatchedConfiguration, caBundle: string, signal: AbortSignal): Promise<void> {
    const { resource, informer } = watched;
    const [old] = informer.list();
    const stale = old?.webhooks?.filter(({ clientConfig }) => clientConfig.caBundle !== caBundle) ?? [];
    if (!old || stale.length === 0) return;
    const patch = {
      metadata: { resourceVersion: old.metadata.resourceVersion },
      webhooks: stale.map(({ name }) => ({ name, clientConfig: { caBundle } })),
    };
    const call = { type: 'strategic', fieldManager: FIELD_MANAGER, signal, urgent: true } as const;
    informer.record(await this.#client.patch(resource, old.metadata, patch, call));
    this.#options.log.info({ kind: resource.kind, name: old.metadata.name }, 'Set the CA bundle');
  }
}
