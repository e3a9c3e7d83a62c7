import { isDeepStrictEqual } from 'node:util';
import type { QueryResult, Query } from '@configmapset/core/rollout';
import { backoffMs, pause } from '@configmapset/kube';
import type { Context } from '../context.ts';
import type { Requeue } from '../requeue.ts';
import type { QueryPoller } from '../sets/ports.ts';
import { tryAdmission } from './admission.ts';
import { AgentLine } from './agent-line.ts';
import { followAgent } from './agent.ts';
import { askGate } from './gate.ts';
import { askPrometheus } from './metric.ts';
import { askNode } from './node.ts';
import type { Poll, SetScope } from './poll.ts';
import { runPreflight } from './preflight.ts';
import { recreateContainers } from './recreate.ts';
import { awaitReplacement } from './replacement.ts';

const BACKOFF = { firstMs: 1000, maxMs: 10_000 };
const MAX_MESSAGE_LENGTH = 300;

/** Pursues one set's open queries in the background, so that no reconcile waits for an agent, a gate or a metric. */
export class Poller implements QueryPoller {
  readonly results = new Map<string, QueryResult>();
  readonly #scope: SetScope;
  readonly #context: Context;
  readonly #requeue: Requeue;
  readonly #line: AgentLine;
  readonly #open = new Map<string, AbortController>();

  constructor(scope: SetScope, context: Context, requeue: Requeue) {
    this.#scope = scope;
    this.#context = context;
    this.#requeue = requeue;
    this.#line = new AgentLine(context);
  }

  poll(queries: readonly Query[]): void {
    const keys = new Set(queries.map(({ key }) => key));
    for (const [key, polling] of this.#open) {
      if (keys.has(key)) continue;
      polling.abort('closed');
      this.#open.delete(key);
      this.results.delete(key);
    }
    for (const query of queries) {
      if (this.#open.has(query.key)) continue;
      const polling = new AbortController();
      this.#open.set(query.key, polling);
      void this.#pollWithRetries(query, polling.signal);
    }
  }

  async #pollWithRetries(query: Query, signal: AbortSignal): Promise<void> {
    const report = (result: QueryResult): void => {
      if (signal.aborted || isDeepStrictEqual(result, this.results.get(query.key))) return;
      this.results.set(query.key, result);
      this.#requeue.now();
    };
    for (let failures = 1; !signal.aborted; failures++) {
      try {
        return await this.#pollOnce(query, { report, signal });
      } catch (error) {
        const message = error instanceof Error ? error.message : String(error);
        report({ kind: 'trouble', message: message.slice(0, MAX_MESSAGE_LENGTH) });
        await pause(backoffMs(BACKOFF, failures), signal);
      }
    }
  }

  #pollOnce(query: Query, poll: Poll): Promise<void> {
    switch (query.kind) {
      case 'agent':
        return followAgent(query, poll, this.#line, this.#context);
      case 'admission':
        return tryAdmission(query, poll, this.#context);
      case 'gate':
        return askGate(query, poll, this.#context);
      case 'metric':
        return askPrometheus(query, poll, this.#context);
      case 'node':
        return askNode(query, poll, this.#context);
      case 'preflight':
        return runPreflight(query, poll, this.#context);
      case 'recreate':
        return recreateContainers(query, poll, this.#context);
      case 'successor':
        return awaitReplacement(query, poll, this.#scope, this.#context);
    }
  }
}
