import type { Effect } from '@configmapset/protocol';

/**
 * What a revision does to the app.
 * - `invalid`: `check` and the hook reject it, and an app that reads it all the same dies at once.
 * - `unready`: the app takes it, and fails its readiness probe a moment later.
 * - `crashing`: the app takes it, and dies a moment later.
 * - `neverReady`: an app that starts on it runs, but never turns Ready. A reload does no harm.
 * - `crashingLate`: the app dies 12 s after it has read it, which is past the default soak.
 * - `crashingOnSome`: like `crashing`, but only on pods that are sensitive to it.
 */
export const QUALITIES = [
  'good',
  'invalid',
  'unready',
  'crashing',
  'neverReady',
  'crashingLate',
  'crashingOnSome',
] as const;

export type Quality = (typeof QUALITIES)[number];

/** The id shows the quality in its first digit, which the planner cannot know. */
export function revisionId(serial: number, quality: Quality): string {
  return `${QUALITIES.indexOf(quality)}${String(serial).padStart(15, '0')}`;
}

export function qualityOf(revision: string | undefined): Quality {
  return (revision && QUALITIES[Number(revision[0])]) || 'good';
}

export function isGood(revision: string | undefined): boolean {
  return qualityOf(revision) === 'good';
}

/** A hook on this path is rejected, whatever the files are. */
export const BROKEN_PATH = '/mistyped';
/** A check with this command fails, whatever the files are. */
export const BROKEN_COMMAND = 'false';

export function hasBrokenHook({ postHook }: Effect): boolean {
  return postHook?.httpGet?.[0]?.path === BROKEN_PATH;
}

export function hasBrokenCheck({ check }: Effect): boolean {
  return check?.command[0] === BROKEN_COMMAND;
}
