import type { Rollout } from '@configmapset/api';
import type { Question, Wait } from './observation.ts';

/** A rollout's memory after one part of the planner has had its say. */
export interface Progress {
  rollout: Rollout;
  questions: Question[];
  waits: Wait[];
}

/** With nothing to ask and nothing to wait for. */
export function rest(rollout: Rollout): Progress {
  return { rollout, questions: [], waits: [] };
}
