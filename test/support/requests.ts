import { get, type IncomingMessage } from 'node:http';
import { text } from 'node:stream/consumers';
import { pause, type Pod, type Service } from '@configmapset/kube';

export interface RequestOptions {
  /** Default `/`. */
  path?: string;
  /** Default: the first that the pod's first container, or the Service, declares. */
  port?: number;
}

export interface TrafficOptions extends RequestOptions {
  intervalMs?: number;
  maxRequests?: number;
  maxSeconds?: number;
}

export interface TrafficReport {
  sent: number;
  /** One message for each request that got no 2xx. */
  failures: string[];
  /** Each distinct body, in the order first seen. */
  bodies: string[];
}

export interface Traffic {
  /** Waits for the request under way. It throws if a bound had ended the traffic before, and left time uncovered. */
  stop(): Promise<TrafficReport>;
}

/** The body of a 2xx answer; anything else throws. Each call opens a connection, so a Service picks a pod anew. */
export async function httpGet(target: Pod | Service, options: RequestOptions = {}): Promise<string> {
  const url = urlOf(target, options);
  const response = await new Promise<IncomingMessage>((resolve, reject) => {
    get(url, { agent: false, signal: AbortSignal.timeout(5000) }, resolve).on('error', reject);
  });
  const body = await text(response);
  const { statusCode = 0 } = response;
  if (statusCode < 200 || statusCode > 299) throw new Error(`${url} answers ${statusCode}: ${body.slice(0, 200)}`);
  return body;
}

/** Sends one request after another, until `stop` or `signal`. */
export function sendSteadyRequests(target: Pod | Service, options: TrafficOptions, signal: AbortSignal): Traffic {
  const { intervalMs = 20, maxRequests = 10_000, maxSeconds = 180 } = options;
  const stopping = new AbortController();
  const stopped = AbortSignal.any([stopping.signal, signal]);
  const deadline = performance.now() + maxSeconds * 1000;
  const failures: string[] = [];
  const bodies = new Set<string>();
  let sent = 0;

  async function send(): Promise<'stopped' | 'exhausted'> {
    while (!stopped.aborted) {
      if (sent === maxRequests || performance.now() > deadline) return 'exhausted';
      sent++;
      try {
        bodies.add(await httpGet(target, options));
      } catch (error) {
        failures.push(`${new Date().toISOString()} ${String(error)}`);
      }
      await pause(intervalMs, stopped);
    }
    return 'stopped';
  }

  const sending = send();
  return {
    async stop() {
      stopping.abort();
      if ((await sending) === 'exhausted') {
        throw new Error(`The traffic ended early, after ${sent} requests. Raise maxRequests or maxSeconds.`);
      }
      return { sent, failures, bodies: [...bodies] };
    },
  };
}

function urlOf(target: Pod | Service, { path = '/', port }: RequestOptions): string {
  const [host, declared] = isService(target)
    ? [target.spec?.clusterIP, target.spec?.ports?.[0]?.port]
    : [target.status?.podIP, target.spec?.containers[0]?.ports?.[0]?.containerPort];
  if (!host) throw new Error(`${target.kind} ${target.metadata.name} has no IP address yet.`);
  return `http://${host}:${port ?? declared ?? 80}${path}`;
}

function isService(target: Pod | Service): target is Service {
  return target.kind === 'Service';
}
