import type { WorkloadRef } from '@configmapset/api';
import type { SourceId } from '@configmapset/core/triggers';
import type { EventRecorder, Informer, KubeClient, KubeObject } from '@configmapset/kube';
import type { Logger } from 'pino';
import { z } from 'zod';
import type { SourceWatch } from '../cluster/source-watch.ts';
import type { TriggerMetrics } from './metrics.ts';

/** The chart's `triggers.*` values. */
export const triggerSettingsSchema = z.strictObject({
  secrets: z.boolean().default(false),
  reloaderAnnotations: z.boolean().default(false),
  reloaderIgnoredNamespaces: z.array(z.string()).default([]),
  restartsPerMinute: z.number().positive().default(60),
});

export type TriggerSettings = z.infer<typeof triggerSettingsSchema>;

export interface TriggerContext {
  /** Writes only while this process is the leader. */
  client: KubeClient;
  sources: SourceWatch;
  /** Keys the hashes of Secrets. It is read once on becoming the leader, and replacing it restarts nothing. */
  key: Buffer;
  serves: (namespace: string) => boolean;
  /** A source that a set has adopted rolls out through that set, and triggers nothing. */
  isAdopted: (namespace: string, workload: WorkloadRef, id: SourceId) => boolean;
  events: Pick<EventRecorder, 'record'>;
  metrics: TriggerMetrics;
  settings: TriggerSettings;
  log: Logger;
  /** Registers an informer for health and metrics, until leadership ends. */
  watched: (name: string, informer: Pick<Informer<KubeObject>, 'hasSynced' | 'silenceMs' | 'size'>) => void;
}
