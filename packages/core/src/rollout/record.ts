import { createHmac } from 'node:crypto';
import type { Effect } from '@configmapset/protocol';

const VERSION = 1;

/**
 * A move takes one pod to a revision. It skips the steps that its effect and the lifecycle hooks do not need.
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

export interface Move {
  attempt: string;
  to: string;
  step: Step;
  startedAt: number;
  stepAt: number;
  /** The pod was in service when the move began, so what goes wrong with it speaks against the revision. */
  wasHealthy: boolean;
  /** The move takes the pod out of service, so that its being unready says nothing. */
  disrupts: boolean;
  evicts?: boolean;
  /** The UID of the evicted pod whose move this pod completes. */
  replaces?: string;
  /** The restart count of each named container, with the restarts that we asked for. */
  restartCounts: Record<string, number>;
  restart?: {
    /** By the node's clock. */
    publishedAt: number;
    method?: RestartMethod;
    /** The containers that have been asked to restart, with the ID that each had then. */
    requested: Record<string, string>;
  };
}

/** What the controller knows of one pod and one set. It is kept in an annotation of the pod. */
export interface PodRecord {
  /** The target that the rest speaks of. */
  target: { id: string; revision: string };
  confirmed?: { at: number; verified: boolean };
  error?: string;
  /** The effect that last worked on the pod, where the target's is another. */
  fallback?: Effect;
  /** A hold or a failure ended before Ready showed it, and it may still show until then. */
  settlesAt?: number;
  move?: Move;
}

/** Whose record it is. The signature binds it to both, so that it can be neither forged nor copied. */
export interface Signer {
  key: Uint8Array;
  set: string;
  podUID: string;
}

/** Until its target is written, a move can be withdrawn without a trace. */
export function isPending(move: Move | undefined): boolean {
  return move !== undefined && ['Preparing', 'Draining', 'Drained', 'Evicting'].includes(move.step);
}

export function isUnfinished(move: Move | undefined): boolean {
  return move !== undefined && move.step !== 'Done';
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
