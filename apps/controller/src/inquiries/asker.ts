import type { Selector } from '@configmapset/api';
import type { Answer, Question } from '@configmapset/core/rollout';

export type QuestionOf<Kind extends Question['kind']> = Extract<Question, { kind: Kind }>;

/** Where a set's pods are. */
export interface SetScope {
  namespace: string;
  selector: Selector;
}

/** One open question. An asker that throws has the error reported as trouble, and is called again after a back-off. */
export interface Inquiry {
  /** Replaces the answer that the planner sees. */
  report: (answer: Answer) => void;
  /** Aborts when the planner no longer asks. */
  signal: AbortSignal;
}
