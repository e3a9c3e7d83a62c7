import type { KubeClient } from '@configmapset/kube';
import { ProvidedCertificates } from './provided.ts';
import { SelfSignedCertificates, type SelfSignedOptions } from './self-signed.ts';
import type { CertificateSource } from './source.ts';

export type { KeyPair } from './pem.ts';
export type { CertificateSource } from './source.ts';

export interface CertificateOptions extends SelfSignedOptions {
  /** Only read the Secret: cert-manager fills it and sets the CA bundles. */
  certManager?: boolean | undefined;
}

/** Runs on every replica, so the client must not be guarded by the leader election. */
export function startCertificates(client: KubeClient, options: CertificateOptions): CertificateSource {
  return options.certManager ? new ProvidedCertificates(client, options) : new SelfSignedCertificates(client, options);
}
