import { get, type IncomingMessage } from 'node:http';
import { text } from 'node:stream/consumers';
import { pause } from '@configmapset/kube';
import { execa } from 'execa';
import { APP_PORT } from './app.ts';
import type { FailedRequest, Trace } from './trace.ts';

const INTERVAL_MS = 200;
const TIMEOUT_MS = 5000;
/** Below the range that the kernel hands out. Each request takes the next, which tells it from all others. */
const PORTS = { first: 12_000, count: 16_000 };

/** Notes where kube-proxy sends each of our connections. conntrack forgets one that is refused. */
const ROUTES_TABLE = `table ip routes {
  set taken { type inet_service . ipv4_addr; flags dynamic, timeout; timeout 30s; size 65535; }
  chain postrouting {
    type filter hook postrouting priority 0
    ct status dnat tcp dport ${APP_PORT} tcp flags == syn update @taken { tcp sport . ip daddr }
  }
}\n`;

/** Sends steady requests through each app's Service until `signal`, and traces each that fails to its pod. */
export async function sendTraffic(addresses: Map<string, string>, trace: Trace, signal: AbortSignal): Promise<void> {
  await execa({ input: ROUTES_TABLE })`nft --file -`;
  const open = new Set<Promise<void>>();
  const untraced = new Map<number, FailedRequest>();
  let sent = 0;

  async function request(app: string, address: string): Promise<void> {
    const localPort = PORTS.first + (sent++ % PORTS.count);
    const at = trace.now();
    trace.requests[app] = (trace.requests[app] ?? 0) + 1;
    try {
      const options = { localPort, agent: false, signal: AbortSignal.timeout(TIMEOUT_MS) };
      const response = await new Promise<IncomingMessage>((resolve, reject) => {
        get(`http://${address}/`, options, resolve).on('error', reject);
      });
      await text(response);
      if (response.statusCode !== 200) throw new Error(`HTTP ${response.statusCode}`);
    } catch (error) {
      untraced.set(localPort, { at, app, error: (error as NodeJS.ErrnoException).code ?? (error as Error).message });
    }
  }

  async function traceFailures(): Promise<void> {
    const failures = [...untraced];
    untraced.clear();
    if (failures.length === 0) return;
    const { stdout } = await execa`nft list set ip routes taken`;
    const routes = new Map(stdout.matchAll(/(\d+) \. ([\d.]+)/g).map(([, port, ip]) => [Number(port), ip]));
    trace.failedRequests.push(...failures.map(([port, failure]) => ({ ...failure, ip: routes.get(port) })));
  }

  async function keepTracing(): Promise<void> {
    while (!signal.aborted) await pause(5000, signal).then(traceFailures);
  }

  async function keepSending(): Promise<void> {
    while (!signal.aborted) {
      for (const [app, address] of addresses) {
        const sending = request(app, address).finally(() => open.delete(sending));
        open.add(sending);
      }
      await pause(INTERVAL_MS, signal);
    }
    await Promise.all(open);
  }

  try {
    await Promise.all([keepSending(), keepTracing()]);
    await traceFailures();
  } finally {
    await execa`nft delete table ip routes`;
  }
}
