import { randomBytes } from 'node:crypto';
import { Informer, isApiError, resources, WorkQueue, type KubeClient, type Log, type Secret } from '@configmapset/kube';

const KEY_BYTES = 32;

/**
 * The secret that signs pods' records and keys the hashes of Secrets. The first replica makes it, and any replica puts
 * it back if it is deleted. Losing it costs a query to each agent, and reloads nothing.
 */
export class SigningKey {
  readonly #client: KubeClient;
  readonly #ref: { namespace: string; name: string };
  readonly #secrets: Informer<Secret>;
  readonly #queue: WorkQueue;
  readonly #loading = Promise.withResolvers<void>();
  #value: Buffer = randomBytes(KEY_BYTES);
  #isLoaded = false;

  constructor(client: KubeClient, ref: { namespace: string; name: string }, log: Log) {
    this.#client = client;
    this.#ref = ref;
    this.#queue = new WorkQueue({
      work: () => this.#sync(),
      onError: (error) => log.error({ error: String(error) }, 'Cannot load the signing key'),
    });
    this.#secrets = new Informer(client, resources.secrets, { ...ref, log }).start();
    this.#secrets.onChange(() => this.#queue.add(ref.name));
    void this.#secrets.synced.then(() => this.#queue.add(ref.name));
  }

  /** It keeps its identity for as long as its content. */
  get value(): Buffer {
    return this.#value;
  }

  get loaded(): Promise<void> {
    return this.#loading.promise;
  }

  get isLoaded(): boolean {
    return this.#isLoaded;
  }

  async stop(): Promise<void> {
    await Promise.all([this.#queue.stop(), this.#secrets.stop()]);
  }

  async #sync(): Promise<void> {
    const { namespace, name } = this.#ref;
    const secret = this.#secrets.get(namespace, name);
    if (!secret) return this.#create();
    const stored = Buffer.from(secret.data?.key ?? '', 'base64');
    if (stored.length < KEY_BYTES) {
      throw new Error(`Secret ${namespace}/${name} has no key of ${KEY_BYTES} bytes. Delete it, and one will be made`);
    }
    if (!stored.equals(this.#value)) this.#value = stored;
    this.#isLoaded = true;
    this.#loading.resolve();
  }

  async #create(): Promise<void> {
    try {
      await this.#client.create(resources.secrets, {
        metadata: { ...this.#ref, labels: { 'app.kubernetes.io/name': 'configmapset' } },
        immutable: true,
        data: { key: this.#value.toString('base64') },
      });
    } catch (error) {
      // Another replica was first, and the watch brings its key.
      if (!isApiError(error, 409)) throw error;
    }
  }
}
