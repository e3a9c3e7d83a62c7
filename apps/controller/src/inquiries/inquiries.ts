import { isDeepStrictEqual } from 'node:util';
import type { Answer, Question } from '@configmapset/core/rollout';
import { backoffMs, pause } from '@configmapset/kube';
import type { Context } from '../context.ts';
import type { Waker } from '../sets/waker.ts';
import { AgentLine } from './agent-line.ts';
import { followAgent } from './agent.ts';
import type { Inquiry, SetScope } from './asker.ts';
import { askGate } from './gate.ts';
import { askPrometheus } from './metric.ts';
import { recreateContainers } from './recreate.ts';
import { awaitSuccessor } from './successor.ts';

const BACKOFF = { firstMs: 1000, maxMs: 10_000 };
const MAX_MESSAGE_LENGTH = 300;

/** Pursues one set's open questions in the background, so that no pass waits for an agent, a gate or a metric. */
export class Inquiries {
  readonly answers = new Map<string, Answer>();
  readonly #scope: SetScope;
  readonly #context: Context;
  readonly #waker: Waker;
  readonly #line: AgentLine;
  readonly #open = new Map<string, AbortController>();

  constructor(scope: SetScope, context: Context, waker: Waker) {
    this.#scope = scope;
    this.#context = context;
    this.#waker = waker;
    this.#line = new AgentLine(context);
  }

  /** Takes up the questions that are new, and drops those that are not listed, with their answers. */
  pursue(questions: readonly Question[]): void {
    const keys = new Set(questions.map(({ key }) => key));
    for (const [key, asking] of this.#open) {
      if (keys.has(key)) continue;
      asking.abort('closed');
      this.#open.delete(key);
      this.answers.delete(key);
    }
    for (const question of questions) {
      if (this.#open.has(question.key)) continue;
      const asking = new AbortController();
      this.#open.set(question.key, asking);
      void this.#persist(question, asking.signal);
    }
  }

  async #persist(question: Question, signal: AbortSignal): Promise<void> {
    const report = (answer: Answer): void => {
      if (signal.aborted || isDeepStrictEqual(answer, this.answers.get(question.key))) return;
      this.answers.set(question.key, answer);
      this.#waker.now();
    };
    for (let failures = 1; !signal.aborted; failures++) {
      try {
        return await this.#ask(question, { report, signal });
      } catch (error) {
        const message = error instanceof Error ? error.message : String(error);
        report({ kind: 'trouble', message: message.slice(0, MAX_MESSAGE_LENGTH) });
        await pause(backoffMs(BACKOFF, failures), signal);
      }
    }
  }

  #ask(question: Question, inquiry: Inquiry): Promise<void> {
    switch (question.kind) {
      case 'agent':
        return followAgent(question, inquiry, this.#line, this.#context);
      case 'gate':
        return askGate(question, inquiry, this.#context);
      case 'metric':
        return askPrometheus(question, inquiry, this.#context);
      case 'recreate':
        return recreateContainers(question, inquiry, this.#context);
      case 'successor':
        return awaitSuccessor(question, inquiry, this.#scope, this.#context);
    }
  }
}
