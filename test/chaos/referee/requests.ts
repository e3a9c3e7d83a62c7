// Why each request through a Service failed.
import type { FailedRequest } from '../trace.ts';
import { type Breach, covers, type History, instant, type PodHistory } from './history.ts';

/** A request may be sent this long before its pod goes wrong, and still fail of it. */
const IN_FLIGHT_MS = 1000;
/** Until kube-proxy has heard that a pod is well again, or gone. */
const PROXY_LAG_MS = 5000;
/** Kubernetes' own clients back off for up to this long after the API server was away. */
const API_LAG_MS = 45_000;

/** The twin can have all but the last two. */
export const causes = [
  'its node was lost',
  'others deleted its pod',
  'its Service lagged behind an API fault',
  'faults left no pod Ready',
  'its pod had a bad config',
  'ours',
] as const;
export type Cause = (typeof causes)[number];

export function causeOf({ at, app, ip }: FailedRequest, history: History): Cause {
  const pods = history.podsOf(app);
  const isLagging = history.isDisturbed(at, ({ kind }) => kind === 'api', API_LAG_MS);
  const wasScaled = history.isDisturbed(at, (each) => each.kind === 'scaling' && each.app === app);
  if (ip === undefined) {
    const recent = pods.filter(({ life }) => life.from <= at && at < life.to + API_LAG_MS);
    const isStruck = recent.some((pod) => pod.isFaulted(instant(at), /^(node|kubelet|drain|deletion)/));
    return isStruck || wasScaled
      ? 'faults left no pod Ready'
      : isLagging
        ? 'its Service lagged behind an API fault'
        : 'ours';
  }

  const pod = pods.findLast(({ states }) => states.some((state) => state.ip === ip && state.at <= at + PROXY_LAG_MS));
  if (!pod) return 'ours';
  if (pod.isFaulted({ from: at, to: at + IN_FLIGHT_MS }, /^node/)) return 'its node was lost';
  if (hasBadConfig(pod, at)) return 'its pod had a bad config';
  const isEnding = at + IN_FLIGHT_MS > pod.life.to;
  if (isEnding && (wasScaled || pod.isFaulted(instant(pod.life.to), /^(drain|deletion)/)))
    return 'others deleted its pod';
  return isLagging && !pod.runsAt(at + IN_FLIGHT_MS) ? 'its Service lagged behind an API fault' : 'ours';
}

export function* lostRequests(history: History): Generator<Breach> {
  for (const request of history.trace.failedRequests) {
    const { at, app, ip = 'no endpoint', error } = request;
    if (history.podsOf(app)[0]?.app.mode !== 'plain' && causeOf(request, history) === 'ours')
      yield { at, message: `a request to ${app} failed at ${ip}: ${error}` };
  }
}

function hasBadConfig(pod: PodHistory, at: number): boolean {
  return pod.badSpans().some((span) => covers(span, at, IN_FLIGHT_MS));
}
