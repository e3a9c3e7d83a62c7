import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createServer, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { HttpRequestInterceptor } from '@mswjs/interceptors/http';
import { http, HttpResponse } from 'msw';
import { defineNetwork, InterceptorSource } from 'msw/experimental';
import { onTestFinished } from 'vitest';
import { type ClientOptions, KubeClient } from '../client.ts';

export interface SeenRequest {
  method: string;
  path: string;
  query: Record<string, string>;
  headers: Headers;
  body: unknown;
  at: number;
}

type Answer = (request: SeenRequest, index: number) => Response | Promise<Response>;

/** A client, for the length of one test, whose requests msw answers. */
export async function mockApi(
  answer: Answer,
  options: ClientOptions = {},
): Promise<{ client: KubeClient; requests: SeenRequest[] }> {
  // The address is that of our own server, so a request that slips past msw reaches nobody else.
  const server = await listen((_request, response) => response.writeHead(418).end('not intercepted'));
  const requests: SeenRequest[] = [];
  const handler = http.all(`${server}/*`, async ({ request }) => {
    const { pathname: path, searchParams } = new URL(request.url);
    const text = await request.text();
    const { method, headers } = request;
    const body: unknown = text ? JSON.parse(text) : undefined;
    const seen = { method, path, query: Object.fromEntries(searchParams), headers, body, at: performance.now() };
    return answer(seen, requests.push(seen) - 1);
  });
  const network = defineNetwork({
    sources: [new InterceptorSource({ interceptors: [new HttpRequestInterceptor()] })],
    handlers: [handler],
    context: { quiet: true },
  });
  network.enable();
  onTestFinished(() => network.disable());
  return { client: clientFor(server, options), requests };
}

/** A real server on loopback, for what shows only in sockets. Returns its URL. */
export async function listen(listener: RequestListener): Promise<string> {
  const server = createServer(listener).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

export function clientFor(server: string, options: ClientOptions = {}, user: object = { token: 'token' }): KubeClient {
  const kubeconfig = temporaryFile(
    JSON.stringify({
      'current-context': 'test',
      contexts: [{ name: 'test', context: { cluster: 'test', user: 'test', namespace: 'team' } }],
      clusters: [{ name: 'test', cluster: { server, 'insecure-skip-tls-verify': true } }],
      users: [{ name: 'test', user }],
    }),
  );
  const client = KubeClient.load({ kubeconfig, ...options });
  onTestFinished(() => client.close());
  return client;
}

export function temporaryFile(content: string): string {
  const folder = mkdtempSync(join(tmpdir(), 'configmapset-kube-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  writeFileSync(join(folder, 'file'), content);
  return join(folder, 'file');
}

export function failure(code: number, reason: string, rest: object = {}): Response {
  return HttpResponse.json({ kind: 'Status', code, reason, message: reason, ...rest }, { status: code });
}

export function page(items: object[], resourceVersion: string, next?: string): Response {
  return HttpResponse.json({ metadata: { resourceVersion, continue: next }, items });
}

export function object(name: string, resourceVersion: number, labels?: Record<string, string>): object {
  return { metadata: { namespace: 'team', name, resourceVersion: String(resourceVersion), ...(labels && { labels }) } };
}
