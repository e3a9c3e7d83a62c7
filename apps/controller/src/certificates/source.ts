import type { Log } from '@configmapset/kube';
import type { KeyPair } from './pem.ts';

export interface SourceOptions {
  namespace: string;
  secretName: string;
  /** Called with the first key pair and with each that replaces it. */
  onChange: (pair: KeyPair) => void;
  log: Log;
}

/** Where the webhook server gets its key pair. */
export interface CertificateSource {
  /** Undefined until there is one to serve. */
  readonly current: KeyPair | undefined;
  /** Whether the API server would accept `current` now. */
  ready(): boolean;
  stop(): Promise<void>;
}
