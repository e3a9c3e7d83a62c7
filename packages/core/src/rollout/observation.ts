import type { ConfigMapSet, Gate, Successor } from '@configmapset/api';
import type { Node, Pod, PodDisruptionBudget } from '@configmapset/kube';
import type { AgentStatus, Awaited } from '@configmapset/protocol';
import type { Member } from './member.ts';

export interface Revision {
  id: string;
  customVersion?: string;
}

/** All that the planner knows. */
export interface Observation {
  set: ConfigMapSet;
  /** What the spec asks for, stored and in the hub. Where `problem` prevents that, the last revision that was. */
  update: Revision;
  problem?: Cause;
  /** The ids of the stored revisions, oldest first. */
  history: readonly string[];
  /** The pods that match the selector or were injected for the set. */
  pods: readonly Member[];
  /** The pods have just been read from the API server, not from a cache. */
  live: boolean;
  node: (name: string) => Node | undefined;
  disruptionBudgets: readonly PodDisruptionBudget[];
  /** OpenKruise's ContainerRecreateRequest is served. */
  canRecreateContainers: boolean;
  /** Why the API server last refused to evict a pod, by UID. */
  refusals: ReadonlyMap<string, string>;
  /** The newest answer to each open question, by key. */
  answers: ReadonlyMap<string, Answer>;
  now: number;
}

export interface Cause {
  reason: string;
  message: string;
}

/** Something that the rollout is waiting for. */
export interface Wait extends Cause {
  /** Nothing will come of it until somebody acts. */
  stalled?: boolean;
  /** When to plan again, even if nothing has changed. */
  until?: number;
}

export interface Notice extends Cause {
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

/** What the planner needs to learn from outside. The controller pursues it for as long as plans list its key. */
export type Question = { key: string } & (
  | { kind: 'agent'; pod: Pod; container: string; port: number; awaited: Awaited }
  | { kind: 'gate'; gate: Gate; body: GateBody }
  | { kind: 'metric'; query: string }
  | { kind: 'recreate'; pod: Pod; name: string; containers: string[] }
  | { kind: 'successor'; successor: Successor }
);

export type Answer =
  | { kind: 'agent'; status: AgentStatus }
  | { kind: 'agreed' }
  | { kind: 'samples'; values: number[] }
  /** `sure` is false for a kind of owner whose wishes the controller cannot read. */
  | { kind: 'successor'; coming: boolean; sure: boolean }
  /** It went wrong for good. */
  | { kind: 'failed'; message: string }
  /** No answer yet, and why. */
  | { kind: 'trouble'; message: string };
