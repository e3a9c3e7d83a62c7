import type { ConditionReason, ConfigMapSet, EventReason, Gate, Hold, Successor, WorkloadRef } from '@configmapset/api';
import type { Node, Pod, PodDisruptionBudget, Service } from '@configmapset/kube';
import type { AgentStatus, Awaited, Source } from '@configmapset/protocol';
import type { Copies } from '../../adoption/copies.ts';
import type { ManagedPod } from '../../managed-pod/managed-pod.ts';
import type { Presets } from '../../presets/presets.ts';
import type { SourceId } from '../../workloads/source-id.ts';
import type { OptedInWorkload } from '../../workloads/workload.ts';

export interface Revision {
  id: string;
  customVersion?: string;
}

/** All that the planner knows. */
export interface RolloutObservation {
  set: ConfigMapSet;
  /** What the spec asks for, stored and in the hub. Where `problem` prevents that, the last revision that was. */
  update: Revision;
  problem?: Cause;
  /** The ids of the stored revisions, oldest first. */
  history: readonly string[];
  /** The resourceVersion of each source that `update` was made from. */
  sourceVersions?: Record<string, string>;
  /** A source has been edited since then. */
  contentPending?: boolean;
  /** The current revision is stored nowhere, so only pods that already run it have its files. */
  currentIsLost?: boolean;
  /** Why `update` is not what the content makes. */
  hold?: Hold;
  /** The opted-in workloads that own the pods, as they were when `update` was chosen. */
  workloads?: readonly ObservedWorkload[];
  /** Present for a set with `workloadRef`, whose pods have copies. */
  adoption?: Adoption;
  /** The pods that match the selector or were injected for the set. */
  pods: readonly ManagedPod[];
  /** The pods have just been read from the API server, not from a cache. */
  live: boolean;
  node: (name: string) => Node | undefined;
  setExists?: (name: string) => boolean;
  disruptionBudgets: readonly PodDisruptionBudget[];
  /** Those of the set's namespace. Without them, every pod is taken to get requests. */
  services?: () => readonly Service[];
  /** A disruption budget may cover pods beyond the set's. */
  namespacePods?: () => readonly Pod[];
  /** The UIDs of pods that another set is taking out of service this instant, which the cache may not show yet. */
  claimedPods?: ReadonlySet<string>;
  /** OpenKruise's ContainerRecreateRequest is served. */
  canRecreateContainers: boolean;
  /** Queries of the kind `node` are answered. Without that, a canary's status is believed as it stands. */
  canAskNodes?: boolean;
  /** Why the API server last refused to evict a pod, by UID. */
  refusals: ReadonlyMap<string, string>;
  /** The pods whose respelt image a policy has refused, by UID. */
  refusedImages?: ReadonlySet<string>;
  presets?: Presets;
  /** The newest result of each open query, by key. */
  queryResults: ReadonlyMap<string, QueryResult>;
  now: number;
}

export interface ObservedWorkload extends OptedInWorkload {
  /** The stored revision that its template pins. */
  pin?: string;
}

export interface Adoption {
  /** By revision, oldest first. */
  history: ReadonlyMap<string, Copies>;
  /** The revisions of which a copy has been deleted, and cannot be made again. */
  lost: ReadonlySet<string>;
  /** Why a copy cannot be put into a hub. */
  undeliverable?: ReadonlyMap<SourceId, string>;
  /** The Secrets that the controller has no right to read. */
  skippedSecrets: readonly string[];
  /** The Secrets that belong to the newest config. */
  jointSecrets: string[];
  /** The Secrets that are newer than in the given revision. */
  laggingSecrets: (revision: string) => string[];
}

export interface Cause<Reason extends string = ConditionReason> {
  reason: Reason;
  message: string;
}

/** Something that the rollout is waiting for. */
export interface Wait extends Cause {
  /** Nothing will come of it until somebody acts. */
  stalled?: boolean;
  /** When to plan again, even if nothing has changed. */
  until?: number;
}

/** A Kubernetes Event to record. */
export interface PlanEvent extends Cause<EventReason> {
  type: 'Normal' | 'Warning';
}

export interface GateBody {
  set: string;
  namespace: string;
  revision: string;
  customVersion?: string;
  batch: number;
  phase: Gate['type'];
  metadata: Record<string, string>;
}

/** What the planner needs to learn from outside. The controller polls it for as long as plans list its key. */
export type Query = { key: string } & (
  | { kind: 'agent'; pod: Pod; container: string; port: number; awaited: Awaited; overlays?: Overlay[] }
  | { kind: 'gate'; gate: Gate; body: GateBody }
  | { kind: 'metric'; query: string }
  | { kind: 'recreate'; pod: Pod; name: string; containers: string[] }
  | { kind: 'node'; pod: Pod; failureWindowMs: number }
  | { kind: 'successor'; successor: Successor }
  | { kind: 'admission'; set: ConfigMapSet }
  | { kind: 'preflight'; set: ConfigMapSet; name: string; from: PreflightSource; update: string; current: string }
);

/** What a preflight pod is modelled on: a workload's template, or a pod where there is no template to be had. */
export type PreflightSource = WorkloadRef | { kind: 'Pod'; name: string };

/** A pod's own object, and the copy whose data it must hold before the agent can confirm. */
export interface Overlay {
  kind: Source['kind'];
  name: string;
  copy: string;
}

export type QueryResult =
  | { kind: 'agent'; status: AgentStatus }
  | { kind: 'agreed' }
  /** No result yet, and no trouble. */
  | { kind: 'underWay' }
  | { kind: 'samples'; values: number[] }
  /** Whether the owner means to replace the pod. `sure` is false for a kind of owner that the controller cannot read. */
  | { kind: 'successor'; coming: boolean; sure: boolean }
  /** It went wrong for good. */
  | { kind: 'failed'; message: string; container?: string }
  /** Its pod cannot run, and why. `isRefused`: it cannot even be created. */
  | { kind: 'blocked'; message: string; isRefused?: boolean }
  /** It can say nothing here, and why. */
  | { kind: 'inapplicable'; message: string }
  /** No result yet, and why. */
  | { kind: 'trouble'; message: string };
