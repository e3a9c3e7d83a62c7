import { once } from 'node:events';
import { createServer, type ServerResponse } from 'node:http';
import type { Registry } from '@prometheus-io/client';
import type { Health } from './health.ts';

/** Serves /healthz, /readyz and /metrics for the life of the process. */
export async function serveProbes(health: Health, registry: Registry, port: number, address?: string): Promise<void> {
  const server = createServer(({ url = '' }, response) => {
    const [path] = url.split('?', 1);
    if (path === '/healthz') replyToProbe(response, health.livenessFailures());
    else if (path === '/readyz') replyToProbe(response, health.readinessFailures());
    else if (path !== '/metrics') response.writeHead(404).end('The routes are /healthz, /readyz and /metrics.\n');
    else {
      registry.metrics().then(
        (text) => response.writeHead(200, { 'content-type': registry.contentType }).end(text),
        (error: unknown) => response.writeHead(500).end(String(error)),
      );
    }
  });
  await once(server.listen(port, address).unref(), 'listening');
}

function replyToProbe(response: ServerResponse, failures: string[]): void {
  response.writeHead(failures.length > 0 ? 503 : 200).end(`${failures.join('\n') || 'ok'}\n`);
}
