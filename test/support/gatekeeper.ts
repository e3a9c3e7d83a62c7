import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import type { TestContext } from 'vitest';
import { eventually, nodeIp } from '../cluster/index.ts';

export interface GateCall {
  name: string;
  method?: string;
  contentType?: string;
  body: string;
}

/** A server on the node with any number of named gates. Each answers 503 until it is told otherwise. */
export interface Gatekeeper {
  readonly calls: readonly GateCall[];
  url(name: string): string;
  /** The same as the `httpGet` of a probe or a hook. */
  httpGet(name: string): { host: string; port: number; path: string };
  /** A redirect leads to the gate `elsewhere`. */
  answer(name: string, status: number | 'never'): void;
  /** Waits until the gate has been called that often. */
  asked(name: string, times?: number): Promise<unknown>;
  /** An `effectPolicy.check` that keeps the agent from publishing until the gate agrees. */
  check(name: string): { command: string[] };
}

export async function startGatekeeper(onTestFinished: TestContext['onTestFinished']): Promise<Gatekeeper> {
  const calls: GateCall[] = [];
  const answers = new Map<string, number | 'never'>();
  const server = createServer((request, response) => {
    const name = request.url?.slice(1) ?? '';
    const respond = (body: string): void => {
      calls.push({ name, method: request.method, contentType: request.headers['content-type'], body });
      const status = answers.get(name) ?? 503;
      if (status !== 'never') response.writeHead(status, { location: url('elsewhere') }).end();
    };
    text(request).then(respond, () => response.destroy());
  });
  await once(server.listen(0, nodeIp), 'listening');
  onTestFinished(() => server.close().closeAllConnections());

  const { port } = server.address() as AddressInfo;
  const url = (name: string): string => `http://${nodeIp}:${port}/${name}`;
  return {
    calls,
    url,
    httpGet: (name) => ({ host: nodeIp, port, path: `/${name}` }),
    answer: (name, status) => void answers.set(name, status),
    asked: (name, times = 1) => eventually(() => calls.filter((call) => call.name === name).length >= times),
    check: (name) => ({ command: ['sh', '-c', `until wget -q -O /dev/null ${url(name)}; do sleep 0.3; done`] }),
  };
}
