import { EFFECT_TYPES, effectShape, type Effect, type EffectType } from './effect.ts';
import { isRevision } from './files.ts';
import { flag, list, mapOf, object, oneOf, optional, text, textThat } from './shape.ts';
import { parseVersioned } from './version.ts';

const VERSION = 1;

/** The id of the target that a pod is admitted with. Every later id is different from all before it. */
export const FIRST_TARGET_ID = 'first';

/** What one pod is to run. It is a pod annotation, which kubelet projects into the agent's container. */
export interface Target {
  id: string;
  revision: string;
  customVersion?: string;
  effect: Effect;
  /** Fail readiness. Setting or releasing it makes no new target. */
  hold?: boolean;
  // The agent of release 0.1.0 knows none of the rest, and needs none.
  /** By the index of a delivery's source, the copy that takes the place of the first. */
  copies?: Record<string, string>;
  /** The containers that read what changes. */
  touches?: string[];
  /** What this change takes in place of the effect's type, and without its hooks. */
  instead?: EffectType;
}

/** The effect that this one change has. */
export function actualEffect({ effect, instead }: Pick<Target, 'effect' | 'instead'>): Effect {
  if (!instead) return effect;
  const { readiness, timeoutSeconds, failureThreshold, check } = effect;
  return { type: instead, readiness, timeoutSeconds, failureThreshold, check };
}

export const targetIdShape = textThat('1 to 64 letters, digits or dashes', (id) => /^[a-zA-Z0-9-]{1,64}$/.test(id));
export const revisionShape = textThat('16 hex digits', isRevision);

const targetShape = object<Target>({
  id: targetIdShape,
  revision: revisionShape,
  customVersion: optional(text),
  effect: effectShape,
  hold: optional(flag),
  copies: optional(mapOf(text)),
  touches: optional(list(text)),
  instead: optional(oneOf(EFFECT_TYPES)),
});

export function encodeTarget(target: Target): string {
  return JSON.stringify({ v: VERSION, ...target });
}

/** @throws {FormatError} */
export function decodeTarget(json: string): Target {
  return parseVersioned(json, 'target', VERSION, targetShape);
}
