import { isIPv6 } from 'node:net';
import { decodeStatus, statusInLog, statusPath, type AgentStatus } from '@configmapset/protocol';
import pLimit from 'p-limit';
import type { Context } from '../context.ts';
import { call } from '../http.ts';
import type { QueryOf } from './poll.ts';

type Query = QueryOf<'agent'>;

const CONNECT_TIMEOUT_MS = 1000;
/** On top of the time that the agent is asked to wait. */
const ANSWER_TIMEOUT_MS = 5000;
const MAX_STATUS_BYTES = 8 * 1024;
const LOG_TAIL = { tailLines: 20, limitBytes: 64 * 1024, timeoutMs: 10_000 };

const CONNECTIONS_PER_SET = 128;
const LOG_READS_PER_SET = 4;
const allConnections = pLimit(512);

/** The way to one set's agents: at the pod's IP, or where the network forbids that, through the agent's log. */
export class AgentLine {
  readonly #context: Context;
  readonly #connections = pLimit(CONNECTIONS_PER_SET);
  readonly #logReads = pLimit(LOG_READS_PER_SET);
  /** One pod has paid the time-out, and the others go straight to their logs. */
  #isBlocked = false;
  #isProbing = false;

  constructor(context: Context) {
    this.#context = context;
  }

  /** At the pod's IP this waits up to `waitMs` for the agent to settle. The log answers at once. */
  async hear(query: Query, waitMs: number, signal: AbortSignal): Promise<AgentStatus> {
    if (this.#isBlocked) {
      void this.#probe(query);
      return this.#readLog(query, signal);
    }
    try {
      return await this.#connections(() => allConnections(() => this.#ask(query, waitMs, signal)));
    } catch (direct) {
      signal.throwIfAborted();
      const status = await this.#readLog(query, signal).catch((logged: unknown) => {
        throw new Error(`at its IP, ${(direct as Error).message}; ${(logged as Error).message}`);
      });
      this.#isBlocked = true;
      return status;
    }
  }

  /** Finds out, while nobody waits for it, whether the way is open again. */
  async #probe(query: Query): Promise<void> {
    if (this.#isProbing) return;
    this.#isProbing = true;
    this.#isBlocked = await this.#ask(query, 0).then(
      () => false,
      () => true,
    );
    this.#isProbing = false;
  }

  #ask(query: Query, waitMs: number, signal?: AbortSignal): Promise<AgentStatus> {
    const { pod, port, awaited } = query;
    const ip = pod.status?.podIP ?? '';
    return this.#checked('ip', query, signal, async () => {
      const { status, body } = await call(
        `http://${isIPv6(ip) ? `[${ip}]` : ip}:${port}${statusPath(awaited, waitMs)}`,
        {
          timeoutMs: waitMs + ANSWER_TIMEOUT_MS,
          connectTimeoutMs: CONNECT_TIMEOUT_MS,
          maxBytes: MAX_STATUS_BYTES,
          signal,
        },
      );
      if (status !== 200) throw new Error(`the answer has HTTP status ${status}`);
      return decodeStatus(body);
    });
  }

  #readLog(query: Query, signal: AbortSignal): Promise<AgentStatus> {
    const { pod, container } = query;
    return this.#logReads(() =>
      this.#checked('log', query, signal, async () => {
        const status = statusInLog(await this.#context.client.logs(pod.metadata, { ...LOG_TAIL, container, signal }));
        if (!status) throw new Error(`the log of container ${container} ends in no status`);
        return status;
      }),
    );
  }

  async #checked(
    route: 'ip' | 'log',
    { pod }: Query,
    signal: AbortSignal | undefined,
    read: () => Promise<AgentStatus>,
  ): Promise<AgentStatus> {
    const { agentQueries } = this.#context.metrics;
    signal?.throwIfAborted();
    try {
      const status = await read();
      if (status.podUID !== pod.metadata.uid) throw new Error('the answer is that of another pod');
      agentQueries.inc({ route, outcome: 'answered' });
      return status;
    } catch (error) {
      if (!signal?.aborted) agentQueries.inc({ route, outcome: 'failed' });
      throw error;
    }
  }
}
