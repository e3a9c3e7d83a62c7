import { Informer, type KubeClient, resources, type Secret } from '@configmapset/kube';
import { isValidAt, type KeyPair, readKeyPair } from './pem.ts';
import type { CertificateSource, SourceOptions } from './source.ts';

/** Serves what cert-manager, or anyone else, keeps in the Secret. It writes nothing. */
export class ProvidedCertificates implements CertificateSource {
  current: KeyPair | undefined;
  readonly #options: SourceOptions;
  readonly #secrets: Informer<Secret>;

  constructor(client: KubeClient, options: SourceOptions) {
    const { namespace, secretName, log } = options;
    this.#options = options;
    this.#secrets = new Informer(client, resources.secrets, { namespace, name: secretName, log });
    this.#secrets.onChange((_before, after) => this.#take(after));
    void this.#secrets.start().synced.then(() => {
      if (this.#secrets.size === 0) this.#take(undefined);
    });
  }

  ready(): boolean {
    return this.current !== undefined && isValidAt(this.current.cert, Date.now());
  }

  stop(): Promise<void> {
    return this.#secrets.stop();
  }

  #take(secret: Secret | undefined): void {
    const { namespace, secretName, onChange, log } = this.#options;
    const pair = readKeyPair(secret);
    if (!pair) {
      const message = 'The Secret has no matching tls.crt and tls.key; check the Certificate that should fill it';
      log.warn({ namespace, secret: secretName }, message);
    } else if (pair.cert !== this.current?.cert) {
      onChange(pair);
      this.current = pair;
    }
  }
}
