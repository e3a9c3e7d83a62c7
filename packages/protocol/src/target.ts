import { effectShape, type Effect } from './effect.ts';
import { isRevision } from './files.ts';
import { flag, object, optional, text, textThat } from './shape.ts';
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
}

export const targetIdShape = textThat('1 to 64 letters, digits or dashes', (id) => /^[a-zA-Z0-9-]{1,64}$/.test(id));
export const revisionShape = textThat('16 hex digits', isRevision);

const targetShape = object<Target>({
  id: targetIdShape,
  revision: revisionShape,
  customVersion: optional(text),
  effect: effectShape,
  hold: optional(flag),
});

export function encodeTarget(target: Target): string {
  return JSON.stringify({ v: VERSION, ...target });
}

/** @throws {FormatError} */
export function decodeTarget(json: string): Target {
  return parseVersioned(json, 'target', VERSION, targetShape);
}
