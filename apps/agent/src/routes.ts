import type { ServerResponse } from 'node:http';
import { hasSettled, MAX_WAIT_MS, PHASES, statusDocument } from '@configmapset/protocol';
import type { Agent } from './agent.ts';
import { metricsRoute, type Metric } from './metrics.ts';
import { healthRoute, reply, replyReady, type Route } from './server.ts';

/** The most failures that a probe of ours needs to turn the pod unready. */
const PROBE_FAILURES = 2;
/** Within the shortest period and time-out that a probe can have. */
const RELEASE_WAIT_MS = 900;

/** The routes of an injected agent. */
export function agentRoutes(agent: Agent): Map<string, Route> {
  return new Map([
    ['/healthz', healthRoute],
    ['/readyz', eagerReadyRoute(agent)],
    ['/status', statusRoute(agent)],
    ['/metrics', metricsRoute(() => metricsOf(agent))],
  ]);
}

/** Once a hold has turned the pod unready, each probe waits for its end, which kubelet then learns of at once. */
function eagerReadyRoute(agent: Agent): Route {
  let failures = 0;
  return (response) => {
    const isReleased = (): boolean => !agent.status.hold;
    const answer = (): void => {
      failures = isReleased() ? 0 : failures + 1;
      replyReady(response, agent.unready);
    };
    if (isReleased() || failures < PROBE_FAILURES) answer();
    else answerWhen(agent, response, { isDue: isReleased, waitMs: RELEASE_WAIT_MS, answer });
  };
}

function statusRoute(agent: Agent): Route {
  return (response, query) => {
    const waitMs = query.get('waitMs') ?? '0';
    const hold = query.get('hold') ?? 'false';
    if (!/^\d+$/.test(waitMs) || !['true', 'false'].includes(hold)) {
      return reply(response, 400, 'waitMs must be a number of milliseconds, and hold must be true or false.\n');
    }
    const target = query.get('target');
    const settled = (): boolean => target !== null && hasSettled(agent.status, { target, hold: hold === 'true' });
    const answer = (): void =>
      reply(response, 200, `${JSON.stringify(statusDocument(agent.status))}\n`, 'application/json');
    if (Number(waitMs) === 0 || settled()) return answer();
    const isDue = (): boolean => target === null || settled();
    answerWhen(agent, response, { isDue, waitMs: Math.min(Number(waitMs), MAX_WAIT_MS), answer });
  };
}

/** Answers at the first change of status after which it is due, or else after `waitMs`. */
function answerWhen(
  agent: Agent,
  response: ServerResponse,
  { isDue, waitMs, answer }: { isDue: () => boolean; waitMs: number; answer: () => void },
): void {
  const stop = (): void => {
    clearTimeout(timer);
    unsubscribe();
  };
  const finish = (): void => {
    stop();
    answer();
  };
  const timer = setTimeout(finish, waitMs);
  const unsubscribe = agent.subscribe(() => {
    if (isDue()) finish();
  });
  response.once('close', stop);
}

export function metricsOf({ status, unready, counters }: Pick<Agent, 'status' | 'unready' | 'counters'>): Metric[] {
  return [
    ...counters.metrics(!unready),
    {
      name: 'phase',
      help: 'The phase of the target.',
      label: 'phase',
      value: Object.fromEntries(PHASES.map((phase) => [phase, Number(phase === status.phase)])),
    },
    {
      name: 'revision_info',
      help: 'The published revision.',
      label: 'revision',
      value: status.revision ? { [status.revision]: 1 } : {},
    },
    {
      name: 'published_timestamp_seconds',
      help: 'When the files were swapped in.',
      value: (status.publishedAt ?? 0) / 1000,
    },
    { name: 'verified', help: 'Whether verify proved the reload.', value: Number(status.verified) },
  ];
}
