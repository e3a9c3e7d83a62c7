import type { ServerResponse } from 'node:http';
import { codeOf } from './system-error.ts';
import { releaseMemorySoon } from './memory.ts';
import { UsageError } from './usage-error.ts';

// An `import` would read every export, and so load a WebSocket client that costs megabytes.
const { createServer } = process.getBuiltinModule('node:http');

/** Left to itself, V8 lets the remains of probes pile up to 7 MiB. */
const REQUESTS_PER_COLLECTION = 500;

export type Route = (response: ServerResponse, query: URLSearchParams) => void;

export interface Address {
  /** Every address of both families when absent, or of IPv4 where the node has no IPv6. */
  host?: string;
  port: number;
}

export function reply(response: ServerResponse, code: number, body: string, type = 'text/plain; charset=utf-8'): void {
  response.writeHead(code, { 'content-type': type, 'content-length': Buffer.byteLength(body) }).end(body);
}

export const healthRoute: Route = (response) => reply(response, 200, 'ok\n');

/** @param unready the reason why the pod should be out of service, if there is one */
export function replyReady(response: ServerResponse, unready: string | undefined): void {
  reply(response, unready ? 503 : 200, `${unready ?? 'ok'}\n`);
}

/** @throws {UsageError} */
export async function serve(address: Address, routes: ReadonlyMap<string, Route>): Promise<void> {
  let requests = 0;
  const server = createServer(({ method, url = '' }, response) => {
    requests += 1;
    if (requests % REQUESTS_PER_COLLECTION === 0) releaseMemorySoon();
    const [path = ''] = url.split('?', 1);
    const route = routes.get(path);
    if (!route) reply(response, 404, `The routes are ${[...routes.keys()].join(', ')}.\n`);
    else if (method === 'GET' || method === 'HEAD') route(response, new URLSearchParams(url.slice(path.length)));
    else reply(response.setHeader('allow', 'GET, HEAD'), 405, 'Every route is read-only.\n');
  });
  try {
    await new Promise<void>((resolve, reject) => server.on('error', reject).listen(address, resolve));
  } catch (error) {
    throw new UsageError(
      `cannot listen on ${address.host ?? ''}:${address.port} (${codeOf(error)}). Give the agent another port.`,
    );
  }
}
