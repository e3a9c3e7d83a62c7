import { hasSettled, MAX_WAIT_MS, PHASES, statusDocument } from '@configmapset/protocol';
import type { Agent } from './agent.ts';
import { metricsRoute, type Metric } from './metrics.ts';
import { probeRoutes, reply, type Route } from './server.ts';

/** The routes of an injected agent. */
export function agentRoutes(agent: Agent): Map<string, Route> {
  return new Map([
    ...probeRoutes(() => agent.unready),
    ['/status', statusRoute(agent)],
    ['/metrics', metricsRoute(() => metricsOf(agent))],
  ]);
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

    const stop = (): void => {
      clearTimeout(timer);
      unsubscribe();
    };
    const finish = (): void => {
      stop();
      answer();
    };
    const timer = setTimeout(finish, Math.min(Number(waitMs), MAX_WAIT_MS));
    const unsubscribe = agent.subscribe(() => {
      if (target === null || settled()) finish();
    });
    response.once('close', stop);
  };
}

function metricsOf({ status, unready, counters }: Agent): Metric[] {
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
