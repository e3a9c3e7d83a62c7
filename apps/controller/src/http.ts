import http, { type IncomingHttpHeaders } from 'node:http';
import https from 'node:https';

export interface Call {
  method?: string;
  contentType?: string;
  body?: string;
  /** For the whole exchange. */
  timeoutMs: number;
  connectTimeoutMs?: number;
  /** A longer body is an error. With 0 the body is not read. */
  maxBytes: number;
  signal?: AbortSignal;
}

export interface Reply {
  status: number;
  headers: IncomingHttpHeaders;
  body: string;
}

/** One bounded request on a connection of its own. It follows no redirect, and no error quotes the URL or the reply. */
export function call(url: string, options: Call): Promise<Reply> {
  const { method, contentType, body, timeoutMs, connectTimeoutMs, maxBytes, signal } = options;
  return new Promise((resolve, reject) => {
    const headers = { 'user-agent': 'configmapset-controller', ...(contentType && { 'content-type': contentType }) };
    const request = (/^https:/i.test(url) ? https : http).request(url, { method, headers, signal, agent: false });
    const finish = (outcome: Reply | string): void => {
      clearTimeout(deadline);
      clearTimeout(connecting);
      request.destroy();
      if (typeof outcome === 'string') reject(new Error(outcome));
      else resolve(outcome);
    };
    const fail = ({ code }: NodeJS.ErrnoException): void => finish(`the connection failed (${code ?? 'no code'})`);
    const deadline = setTimeout(finish, timeoutMs, `no answer within ${timeoutMs / 1000} s`);
    // After a busy spell timers run before I/O, so the time-out waits for one more turn of the loop.
    const giveUp = (): void => void setImmediate(() => request.socket?.connecting && finish('no connection'));
    const connecting = connectTimeoutMs === undefined ? undefined : setTimeout(giveUp, connectTimeoutMs);

    request.on('error', fail).on('response', (response) => {
      const head = { status: response.statusCode ?? 0, headers: response.headers };
      response.on('error', fail);
      if (maxBytes === 0) return finish({ ...head, body: '' });
      const chunks: Buffer[] = [];
      let bytes = 0;
      response.on('end', () => finish({ ...head, body: Buffer.concat(chunks).toString() }));
      response.on('data', (chunk: Buffer) => {
        bytes += chunk.length;
        if (bytes > maxBytes) finish(`the answer is longer than ${maxBytes} bytes`);
        else chunks.push(chunk);
      });
    });
    request.end(body);
  });
}
