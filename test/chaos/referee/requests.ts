// Why each request through a Service failed.
import type { FailedRequest } from '../trace.ts';
import { type Breach, covers, type History, instant, type PodHistory } from './history.ts';

/** A request may be sent this long before its pod goes wrong, and still fail of it. */
const IN_FLIGHT_MS = 1000;
/** How far kube-proxy may be ahead of the observer, or behind it. */
const SKEW_MS = 5000;
/** Kubernetes' own clients back off for up to this long after the API server was away. */
const API_LAG_MS = 45_000;

/** The twin can have the first three. */
export const causes = ['a lost node', 'a pod deleted by others', 'a lagging Service', 'a bad config', 'us'] as const;
export type Cause = (typeof causes)[number];

export function causeOf({ at, app, ip }: FailedRequest, history: History): Cause {
  const pods = history.podsOf(app);
  if (ip === undefined) return causeOfNoEndpoint(at, pods, history);
  const pod = pods.findLast(({ states }) => states.some((state) => state.ip === ip && state.at <= at + SKEW_MS));
  if (!pod) return 'us';
  const cause = causeOfFall(pod, at, history);
  if (cause !== 'us') return cause;
  if (isFalselyReady(pod, at)) return 'a lost node';
  return isLagging(at, history) && !pod.runsAt(at + IN_FLIGHT_MS) ? 'a lagging Service' : 'us';
}

export function* lostRequests(history: History): Generator<Breach> {
  for (const request of history.trace.failedRequests) {
    const { at, app, ip = 'no endpoint', error } = request;
    if (history.podsOf(app)[0]?.app.mode !== 'plain' && causeOf(request, history) === 'us')
      yield { at, message: `a request to ${app} failed at ${ip}: ${error}` };
  }
}

/** It goes to whatever took the last pod that served. */
function causeOfNoEndpoint(at: number, pods: readonly PodHistory[], history: History): Cause {
  const spans = pods.flatMap((pod) => pod.spansWhere(({ ready }) => ready).map((span) => ({ ...span, pod })));
  const serves = spans.some(({ from, to }) => from < at - SKEW_MS && to > at + SKEW_MS);
  if (serves) return isLagging(at, history) ? 'a lagging Service' : 'us';
  const [last] = spans.filter(({ to }) => to <= at + SKEW_MS).toSorted((a, b) => b.to - a.to);
  if (!last) return 'us';
  const { pod, to: fellAt } = last;
  // A new kubelet reports its pods unready until it has probed them.
  return pod.isFaulted(instant(fellAt), /^kubelet/) ? 'a lost node' : causeOfFall(pod, fellAt, history);
}

/** A new kubelet also reports a pod Ready until it has set up its probes, even one that is held. */
function isFalselyReady(pod: PodHistory, at: number): boolean {
  const span = pod.spansWhere(({ ready }) => ready).findLast((each) => covers(each, at, IN_FLIGHT_MS));
  if (!span || span.to - span.from > SKEW_MS) return false;
  return pod.stateAt(span.from)?.target?.hold === true && pod.isFaulted(instant(span.from), /^kubelet/);
}

function causeOfFall(pod: PodHistory, at: number, history: History): Cause {
  if (pod.isFaulted({ from: at, to: at + IN_FLIGHT_MS }, /^node/)) return 'a lost node';
  if (pod.badSpans().some((span) => covers(span, at, IN_FLIGHT_MS))) return 'a bad config';
  const deletedAt = pod.life.to;
  const wasScaled = history.isDisturbed(deletedAt, (each) => each.kind === 'scaling' && each.app === pod.app.name);
  const wasRemoved = wasScaled || pod.isFaulted(instant(deletedAt), /^(drain|deletion)/);
  return wasRemoved && at + IN_FLIGHT_MS > deletedAt ? 'a pod deleted by others' : 'us';
}

function isLagging(at: number, history: History): boolean {
  return history.isDisturbed(at, ({ kind }) => kind === 'api', API_LAG_MS);
}
