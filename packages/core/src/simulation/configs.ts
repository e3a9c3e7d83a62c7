import type { Effect } from '@configmapset/protocol';

/**
 * What a revision does to the app.
 * - `invalid`: `check` and the hook reject it, and an app that reads it all the same dies at once.
 * - `unready`: the app takes it, and fails its readiness probe a moment later.
 * - `crashing`: the app takes it, and dies a moment later.
 */
export const QUALITIES = ['good', 'invalid', 'unready', 'crashing'] as const;

export type Quality = (typeof QUALITIES)[number];

/** The id shows the quality in its first digit, which the planner cannot know. */
export function revisionId(serial: number, quality: Quality): string {
  return `${QUALITIES.indexOf(quality)}${String(serial).padStart(15, '0')}`;
}

export function qualityOf(revision: string): Quality {
  return QUALITIES[Number(revision[0])] ?? 'good';
}

/** A hook on this path is rejected, whatever the files are. */
export const BROKEN_PATH = '/mistyped';

export function hasBrokenHook({ postHook }: Effect): boolean {
  return postHook?.httpGet?.[0]?.path === BROKEN_PATH;
}
