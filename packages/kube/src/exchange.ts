import http from 'node:http';
import https from 'node:https';
import { ApiError, type LocalReason, type Status } from './api-error.ts';
import type { ConnectionPool, Lane } from './connection-pool.ts';

export interface ApiRequest {
  method: 'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE';
  /** With its query. */
  path: string;
  headers: Record<string, string>;
  body: string | undefined;
  /** Completes "Cannot ..." in errors. */
  description: string;
  lane: Lane;
  /** For the whole exchange; for a watch, for each silence. */
  timeoutMs: number;
  signal: AbortSignal | undefined;
  /** Asked once the connection stands, as the last step before a write leaves. */
  guard: (() => boolean) | undefined;
  onWarning: (warning: string) => void;
  /** Takes a successful body piece by piece. What it throws ends the exchange. */
  onData: ((text: string) => void) | undefined;
}

export interface ApiReply {
  code: number;
  body: string;
}

/** One request and its reply, never repeated. Anything but a whole 2xx reply rejects with an ApiError. */
export function exchange(pool: ConnectionPool, request: ApiRequest): Promise<ApiReply> {
  const { promise, resolve, reject } = Promise.withResolvers<ApiReply>();
  const { signal, onData } = request;
  const isWrite = request.method !== 'GET';
  let outgoing: http.ClientRequest | undefined;
  let sent = false;
  let failed = false;

  const timer = setTimeout(() => {
    if (pool.isLoggingIn && !outgoing) return;
    pool.dropIdle();
    fail('TimedOut', `no reply from ${pool.server.host} in ${Math.round(request.timeoutMs)} ms`);
  }, request.timeoutMs);
  const abort = (): void => fail('Aborted', 'the call was cancelled');
  const broken = (error: NodeJS.ErrnoException): void =>
    fail('ConnectionFailed', `the connection to ${pool.server.host} failed: ${error.message || error.code}`);

  function fail(reason: LocalReason, message: string): void {
    end(new ApiError(request.description, { reason, message }, isWrite && sent));
  }

  function end(error: unknown): void {
    failed = true;
    reject(error);
    outgoing?.destroy();
  }

  function connect(options: https.RequestOptions): void {
    if (failed) return;
    const secure = pool.server.protocol === 'https:';
    const path = pool.server.pathname.replace(/\/$/, '') + request.path;
    const headers = Object.assign({}, options.headers, request.headers);
    outgoing = (secure ? https : http).request(pool.server, { ...options, method: request.method, path, headers });
    outgoing.on('error', broken).on('response', receive);
    outgoing.on('socket', (socket) => {
      if (socket.connecting) socket.once(secure ? 'secureConnect' : 'connect', send);
      else send();
    });
  }

  function send(): void {
    if (failed) return;
    if (isWrite && request.guard?.() === false) return fail('Guarded', 'this process is not allowed to write now');
    sent = true;
    outgoing?.end(request.body);
  }

  function receive(response: http.IncomingMessage): void {
    const code = response.statusCode ?? 0;
    const ok = code >= 200 && code < 300;
    let body = '';
    response.setEncoding('utf8').on('error', broken);
    response.on('data', (text: string) => {
      if (failed) return;
      if (ok && onData) stream(onData, text);
      else body += text;
    });
    response.on('end', () => {
      try {
        for (const warning of warningsOf(response)) request.onWarning(warning);
        if (ok) resolve({ code, body });
        else reject(new ApiError(request.description, statusOf(response, body), isWrite && code >= 500));
      } catch (error) {
        reject(error);
      }
    });
  }

  function stream(consume: (text: string) => void, text: string): void {
    if (request.lane === 'watch') timer.refresh();
    try {
      consume(text);
    } catch (error) {
      end(error);
    }
  }

  if (signal?.aborted) abort();
  else {
    signal?.addEventListener('abort', abort);
    const options = pool.options(request.lane);
    // The time that a person takes to log in is not the server's.
    const ready = pool.isLoggingIn ? options.finally(() => failed || timer.refresh()) : options;
    ready.then(connect).catch((error: Error) => fail('Credentials', `the credentials are unusable: ${error.message}`));
  }
  return promise.finally(() => {
    clearTimeout(timer);
    signal?.removeEventListener('abort', abort);
  });
}

function warningsOf(response: http.IncomingMessage): string[] {
  const quoted = (response.headers.warning ?? '').matchAll(/299 \S+ "((?:[^"\\]|\\.)*)"/g);
  // Node reads headers as Latin-1; the API server writes UTF-8.
  return Array.from(quoted, ([, text = '']) => Buffer.from(text.replaceAll(/\\(.)/g, '$1'), 'latin1').toString());
}

function statusOf(response: http.IncomingMessage, body: string): Status {
  const status = parseStatus(body) ?? { message: `HTTP ${response.statusCode} ${body.trim().slice(0, 200)}`.trim() };
  const retryAfterSeconds = Number(response.headers['retry-after']) || status.details?.retryAfterSeconds;
  return { ...status, code: response.statusCode, details: { ...status.details, retryAfterSeconds } };
}

/** Proxies, and the API server's own flow control, answer in plain text. */
function parseStatus(body: string): Status | undefined {
  try {
    const parsed = JSON.parse(body) as Status & { kind?: string };
    return parsed.kind === 'Status' ? parsed : undefined;
  } catch {
    return undefined;
  }
}
