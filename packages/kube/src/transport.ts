import { ApiError, isApiError } from './api-error.ts';
import { backoffMs, pause } from './backoff.ts';
import type { ConnectionPool, Lane } from './connection-pool.ts';
import { type ApiRequest, exchange } from './exchange.ts';

export interface CallOptions {
  signal?: AbortSignal | undefined;
  /** For the call with its retries and its wait for a connection; for a list, for each page. */
  timeoutMs?: number | undefined;
  /** Goes past any backlog of ordinary calls. For the few that someone is waiting on. */
  urgent?: boolean | undefined;
  /** Takes the server's warnings, in place of the client's handler. */
  onWarning?: ((warning: string) => void) | undefined;
}

export interface RequestReport {
  verb: Verb;
  /** As in RBAC: `pods`, `pods/eviction`. */
  resource: string;
  /** 0 where no whole reply came. */
  code: number;
  seconds: number;
}

export interface TransportOptions {
  /** Default 30 s. */
  timeoutMs?: number | undefined;
  /** Also the default field manager. */
  userAgent?: string | undefined;
  /** Called for each request, retries included. */
  onRequest?: ((report: RequestReport) => void) | undefined;
  onWarning?: ((warning: string) => void) | undefined;
  /** Asked just before each write leaves. On false the write fails, with reason `Guarded`. */
  guard?: (() => boolean) | undefined;
}

const METHODS = {
  get: 'GET',
  list: 'GET',
  watch: 'GET',
  create: 'POST',
  update: 'PUT',
  patch: 'PATCH',
  delete: 'DELETE',
} as const;

export type Verb = keyof typeof METHODS;

export interface Call extends CallOptions {
  verb: Verb;
  resource: string;
  /** `namespace/name`, or as much of it as there is. */
  subject?: string | undefined;
  path: string;
  query?: Record<string, string | number | boolean | undefined>;
  accept?: string | undefined;
  contentType?: string;
  body?: unknown;
}

export interface BodyReader<T> {
  write: (text: string) => void;
  end: () => T;
}

const MAX_ATTEMPTS = 4;
const RETRY = { firstMs: 200, maxMs: 2000 };

/** Turns calls into requests, and repeats those that are safe to repeat. */
export class Transport {
  readonly pool: ConnectionPool;
  readonly options: TransportOptions;

  constructor(pool: ConnectionPool, options: TransportOptions) {
    this.pool = pool;
    this.options = options;
  }

  json<T>(call: Call): Promise<T> {
    return this.#withRetries(call, async (timeoutMs) => parseJson<T>(call, await this.#attempt(call, timeoutMs)));
  }

  text(call: Call): Promise<string> {
    return this.#withRetries(call, (timeoutMs) => this.#attempt(call, timeoutMs));
  }

  /** Gives the body piece by piece to a reader, a new one for each attempt. */
  read<T>(call: Call, newReader: () => BodyReader<T>): Promise<T> {
    return this.#withRetries(call, async (timeoutMs) => {
      const { write, end } = newReader();
      await this.#attempt(call, timeoutMs, write);
      return end();
    });
  }

  /** One attempt, which fails after `timeoutMs` of silence. */
  async watch(call: Call, timeoutMs: number, onData: (text: string) => void): Promise<void> {
    await this.#attempt(call, timeoutMs, onData);
  }

  async #withRetries<T>(call: Call, tryOnce: (timeoutMs: number) => Promise<T>): Promise<T> {
    const deadline = performance.now() + (call.timeoutMs ?? this.options.timeoutMs ?? 30_000);
    for (let attempt = 1; ; attempt++) {
      try {
        return await tryOnce(Math.max(1, deadline - performance.now()));
      } catch (error) {
        if (!isApiError(error) || !isRepeatable(call, error, attempt)) throw error;
        const waitMs = (error.retryAfterSeconds ?? 0) * 1000 + backoffMs(RETRY, attempt);
        if (performance.now() + waitMs >= deadline) throw error;
        await pause(waitMs, call.signal);
      }
    }
  }

  async #attempt(call: Call, timeoutMs: number, onData?: (text: string) => void): Promise<string> {
    const startedAt = performance.now();
    let code = 0;
    try {
      const reply = await exchange(this.pool, this.#request(call, timeoutMs, onData));
      code = reply.code;
      return reply.body;
    } catch (error) {
      if (isApiError(error)) code = error.code;
      if (code === 401) this.pool.forgetCredentials();
      throw error;
    } finally {
      const seconds = (performance.now() - startedAt) / 1000;
      this.options.onRequest?.({ verb: call.verb, resource: call.resource, code, seconds });
    }
  }

  #request(call: Call, timeoutMs: number, onData: ApiRequest['onData']): ApiRequest {
    const query = new URLSearchParams();
    for (const [name, value] of Object.entries(call.query ?? {})) {
      if (value !== undefined && value !== '') query.set(name, String(value));
    }
    const body = call.body === undefined ? undefined : JSON.stringify(call.body);
    return {
      method: METHODS[call.verb],
      path: query.size > 0 ? `${call.path}?${query.toString()}` : call.path,
      headers: {
        accept: call.accept ?? 'application/json',
        'user-agent': this.options.userAgent ?? 'node',
        ...(body !== undefined && {
          'content-type': call.contentType ?? 'application/json',
          'content-length': String(Buffer.byteLength(body)),
        }),
      },
      body,
      description: describe(call),
      lane: laneOf(call),
      timeoutMs,
      signal: call.signal,
      guard: this.options.guard,
      onWarning: (warning) => (call.onWarning ?? this.options.onWarning)?.(warning),
      onData,
    };
  }
}

/** Urgent calls can pile up too, and a renewal that waited behind them would cost the leadership when there is most to do. */
function laneOf({ verb, resource, urgent }: Call): Lane {
  if (verb === 'watch') return 'watch';
  if (resource === 'leases') return 'lease';
  return urgent ? 'urgent' : 'ordinary';
}

/** A write is repeated only where the server turned it away without looking at it. */
function isRepeatable({ verb }: Call, error: ApiError, attempt: number): boolean {
  if (attempt >= MAX_ATTEMPTS) return false;
  if (error.code === 401) return attempt === 1;
  if (error.code === 429) return !error.hasCause('DisruptionBudget');
  if (METHODS[verb] !== 'GET') return false;
  return error.code >= 500 || error.reason === 'ConnectionFailed' || error.reason === 'BadReply';
}

export function describe({ verb, resource, subject }: Call): string {
  return `${verb} ${resource}${subject ? ` ${subject}` : ''}`;
}

export function parseJson<T>(call: Call, text: string): T {
  try {
    return JSON.parse(text) as T;
  } catch {
    // The parser's own message quotes the text, which may be a Secret.
    const status = { reason: 'BadReply', message: 'the reply is cut short or is not JSON' };
    throw new ApiError(describe(call), status, METHODS[call.verb] !== 'GET');
  }
}
