import { createHmac } from 'node:crypto';
import type { Baseline } from '@configmapset/api';
import type { Effect } from '@configmapset/protocol';

const VERSION = 1;

/**
 * The steps of a pod's update. It skips those that its effect and the lifecycle hooks do not need.
 *
 *     Preparing → Draining → Drained ─┬─▶ Publishing → Restarting → Returning → Done
 *                                     └─▶ Evicting         └────────┴─▶ Failed
 */
export type Step =
  | 'Preparing'
  | 'Draining'
  | 'Drained'
  | 'Evicting'
  | 'Publishing'
  | 'Restarting'
  | 'Returning'
  | 'Done'
  | 'Failed';

export type RestartMethod = 'Image' | 'ContainerRecreateRequest';

/** One pod's way to one revision. */
export interface PodUpdate {
  attempt: string;
  /** `status.rollout.effectEdited` when it began. */
  effectEdited?: string;
  to: string;
  step: Step;
  startedAt: number;
  stepAt: number;
  /** The pod was in service when the update began. */
  wasHealthy: boolean;
  /** How the app was doing then. A record of release 0.1.0 has only `wasHealthy`. */
  baseline?: Baseline;
  /** The update takes the pod out of service. */
  disrupts: boolean;
  evicts?: boolean;
  /** Where the files are published before the drain has ended: no container is stopped until then. */
  drainedAt?: number;
  /** The UID of the evicted pod whose update this pod completes. */
  replaces?: string;
  /** The restart count that each container will have if it exits only when we ask it to. */
  restartCounts: Record<string, number>;
  restart?: {
    /** By the node's clock. */
    publishedAt: number;
    method?: RestartMethod;
    /** The containers that have been asked to restart, with the ID that each had then. */
    requested: Record<string, string>;
    /** Until then a new container may be one that kubelet started before it saw the request, and is about to stop. */
    doubtfulUntil?: number;
  };
  /** Until the target is written: the finished update that comes back if this one is withdrawn. */
  previous?: PodUpdate;
}

/** What the controller knows of one pod and one set. It is kept in an annotation of the pod, so no field may be renamed. */
export interface PodRecord {
  /** The target that the rest speaks of. */
  target: { id: string; revision: string };
  /** `publishedAt` is when the pod got the files, by the node's clock. `initial`: they were its first. */
  confirmed?: { at: number; verified: boolean; publishedAt?: number; initial?: boolean };
  error?: string;
  /** The agent has published the files, and could not reload the app in a way that it can prove. */
  needsRestart?: boolean;
  /** The effect that last worked on the pod, where the target's is another. */
  fallback?: Effect;
  /** Until then the pod's Ready condition may be stale: a hold or a failure ended before Ready showed it. */
  settlesAt?: number;
  /** The pod's newest update. */
  move?: PodUpdate;
  /** How long the app took from its start until it was Ready. Later flaps erase that from the pod's status. */
  startupSeconds?: number;
  /** The pod is this set's canary, so other sets leave it alone. Written only where there are other sets. */
  canary?: boolean;
}

/** Whose record it is. The signature binds it to both, so that it can be neither forged nor copied. */
export interface Signer {
  key: Uint8Array;
  set: string;
  podUID: string;
}

/** Until its target is written, an update can be withdrawn without a trace. */
export function isPreparing(update: PodUpdate | undefined): boolean {
  const step = update?.step;
  return step === 'Preparing' || step === 'Draining' || step === 'Drained' || step === 'Evicting';
}

export function isUnfinished(update: PodUpdate | undefined): boolean {
  return update !== undefined && update.step !== 'Done';
}

export function encodeRecord(record: PodRecord, signer: Signer): string {
  const body = { v: VERSION, ...record };
  return JSON.stringify({ ...body, signature: sign(body, signer) });
}

/** Anything but a record that this control plane wrote for this pod is no record. */
export function decodeRecord(json: string, signer: Signer): PodRecord | undefined {
  try {
    const { signature, ...body } = JSON.parse(json) as PodRecord & { v: unknown; signature: unknown };
    const { v, ...record } = body;
    return v === VERSION && signature === sign(body, signer) ? record : undefined;
  } catch {
    return undefined;
  }
}

function sign(body: object, { key, set, podUID }: Signer): string {
  return createHmac('sha256', key)
    .update(JSON.stringify(['record', podUID, set, body]))
    .digest('base64url')
    .slice(0, 22);
}
