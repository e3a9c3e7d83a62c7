import type { ConfigMapSet, ConfigMapSetStatus } from '@configmapset/api';
import type { Presets } from '@configmapset/core/presets';
import type { Cause, ManagedPod, Query, QueryResult, Revision, RolloutObservation } from '@configmapset/core/rollout';
import type { EventRecorder, Informer, KubeClient, Node, Pod, PodDisruptionBudget, Service } from '@configmapset/kube';
import type { Logger } from 'pino';
import type { Kruise } from '../cluster/kruise.ts';
import type { LiveReads } from '../cluster/live-reads.ts';
import type { Membership } from '../cluster/membership.ts';
import type { OptedInWorkloads } from '../cluster/opted-in-workloads.ts';
import type { Metrics } from '../metrics.ts';
import type { Requeue } from '../requeue.ts';
import type { DisruptionClaims } from './disruption-claims.ts';
import type { LastLines } from './last-lines.ts';

/** All that one set's reconciler knows of the world. The controller connects it to a cluster, and the simulator to a model. */
export interface Ports {
  clock: Clock;
  requeue: Requeue;
  client: Pick<KubeClient, 'get' | 'patch' | 'delete' | 'evict'>;
  caches: {
    sets: Pick<Informer<ConfigMapSet>, 'get' | 'record'>;
    pods: Pick<Informer<Pod>, 'get' | 'list' | 'record'>;
    nodes: Pick<Informer<Node>, 'get'>;
    disruptionBudgets: Pick<Informer<PodDisruptionBudget>, 'list'>;
    services: Pick<Informer<Service>, 'list'>;
  };
  livePods: Pick<LiveReads<Pod>, 'refresh'>;
  membership: Pick<Membership, 'podsOf'>;
  workloads: Pick<OptedInWorkloads, 'read' | 'record' | 'selectorOf'>;
  /** Shared by the reconcilers of all sets. */
  claims: DisruptionClaims;
  revisions: RevisionSource;
  poller: QueryPoller;
  presets?: Presets;
  lastLines: Pick<LastLines, 'keep' | 'drop'>;
  key: { readonly value: Uint8Array };
  kruise: Pick<Kruise, 'canRecreateContainers'>;
  events: Pick<EventRecorder, 'record'>;
  metrics: {
    rollouts: Pick<Metrics['rollouts'], 'inc'>;
    podUpdateSeconds: Pick<Metrics['podUpdateSeconds'], 'observe'>;
  };
  log: Pick<Logger, 'info'>;
}

export interface Clock {
  /** For times that are stored. */
  now(): number;
  /** For rate limits and back-offs. It never goes back. */
  monotonic(): number;
}

export const systemClock: Clock = { now: () => Date.now(), monotonic: () => performance.now() };

/** Turns a set's spec into stored revisions that pods can load. */
export interface RevisionSource {
  /** Resolves to nothing while the content that the spec asks for is being rendered. The set is requeued afterwards. */
  sync(set: ConfigMapSet, pods: readonly ManagedPod[]): Promise<SyncedRevisions | undefined>;
  stop?(): void;
}

export interface SyncedRevisions extends Pick<RolloutObservation, 'hold' | 'workloads' | 'adoption'> {
  /** Absent only before the set has had a first revision. */
  update?: Revision;
  problem?: Cause;
  /** The ids of the stored revisions, oldest first. */
  history: readonly string[];
  /** As in `status.observedSources`. */
  sourceVersions: Record<string, string>;
  /** A source has been edited since `update` was made from it. */
  contentPending?: boolean;
  /** Only pods that already run the current revision have its content. */
  currentIsLost?: boolean;
  /** Call it before this status is stored: it needs the one before. */
  recordOutcomes?(next: ConfigMapSetStatus): Promise<void>;
  /** Deletes the revisions beyond the history's limit. It must be given the set with the status that is stored. */
  truncateHistory(stored: ConfigMapSet): Promise<void>;
}

/** Pursues a plan's queries in the background, and requeues the set when a result changes. */
export interface QueryPoller {
  readonly results: ReadonlyMap<string, QueryResult>;
  /** Starts the queries that are new. Those that are not listed are dropped, with their results. */
  poll(queries: readonly Query[]): void;
}
