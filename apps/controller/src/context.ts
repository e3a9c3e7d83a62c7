import type { EventRecorder, KubeClient, Pod } from '@configmapset/kube';
import type { Logger } from 'pino';
import type { Caches } from './cluster/caches.ts';
import type { Histories } from './cluster/history.ts';
import type { Kruise } from './cluster/kruise.ts';
import type { LiveReads } from './cluster/live-reads.ts';
import type { Membership } from './cluster/membership.ts';
import type { OptedInWorkloads } from './cluster/opted-in-workloads.ts';
import type { SetIndex } from './cluster/set-index.ts';
import type { SigningKey } from './cluster/signing-key.ts';
import type { SourceWatch } from './cluster/source-watch.ts';
import type { ContentRenderer } from './content/renderer.ts';
import type { Metrics } from './metrics.ts';
import type { Settings } from './settings.ts';

/** What every replica has. In a leader's copy, the client writes only while its leadership lasts. */
export interface Context {
  readonly client: KubeClient;
  readonly settings: Settings;
  readonly caches: Caches;
  readonly livePods: LiveReads<Pod>;
  readonly setIndex: SetIndex;
  readonly membership: Membership;
  readonly workloads: OptedInWorkloads;
  readonly histories: Histories;
  readonly key: SigningKey;
  readonly kruise: Kruise;
  readonly renderer: ContentRenderer;
  readonly events: EventRecorder;
  readonly metrics: Metrics;
  readonly log: Logger;
}

export interface LeaderContext extends Context {
  readonly sources: SourceWatch;
}
