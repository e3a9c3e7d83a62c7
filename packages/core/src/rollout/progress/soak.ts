import type { FailureReason, Metric, Soak } from '@configmapset/api';
import type { ManagedPod } from '../../managed-pod/managed-pod.ts';
import type { PlanContext } from '../context/context.ts';
import type { Cause, Query, QueryResult, Wait } from '../context/observation.ts';
import { iso } from '../context/time.ts';

type Reading = NonNullable<Soak['metrics']>[number];

export interface SoakOutcome {
  soak: Soak;
  isOver: boolean;
  failure?: Cause<FailureReason>;
  queries: Query[];
  waits: Wait[];
}

/**
 * A soak is over when its time has passed and every metric has been in range at or after that time.
 * @param subject who is soaking, for messages
 */
export function runSoak(
  before: Soak | undefined,
  seconds: number,
  subject: string,
  pods: readonly ManagedPod[],
  context: PlanContext,
): SoakOutcome {
  const since = before?.since ?? iso(context.now);
  const end = Date.parse(since) + seconds * 1000;
  const deadline = end + context.progressDeadlineMs;
  const outcome: SoakOutcome = { soak: { since }, isOver: false, queries: [], waits: [] };
  if (context.now < end)
    outcome.waits.push({ reason: 'Soaking', message: `${subject} is soaking until ${iso(end)}`, until: end });

  for (const metric of context.strategy.rolloutPlan?.canaryMetric ?? []) {
    let reading = before?.metrics?.find(({ name }) => name === metric.name);
    const keyAfter = (last: Reading | undefined): string =>
      ['metric', metric.name, metric.query, since, last?.at].join('/');
    const answer = context.queryResults.get(keyAfter(reading));
    if (answer) reading = readingOf(metric, answer, reading?.failures ?? 0, context);
    if (reading) (outcome.soak.metrics ??= []).push(reading);

    const askedAt = reading ? Date.parse(reading.at) : -Infinity;
    const message = `metric ${metric.name} ${reading?.detail ?? 'has not answered yet'}`;
    if (reading?.passed && askedAt >= end) continue;
    if (reading && reading.failures >= metric.failureLimit) outcome.failure = { reason: 'MetricOutOfRange', message };
    else if (reading && askedAt >= deadline) outcome.failure = { reason: 'ProgressDeadlineExceeded', message };

    const due = Math.min(askedAt + metric.intervalSeconds * 1000, askedAt < end ? end : deadline);
    outcome.waits.push({ reason: 'AwaitingMetric', message, until: due });
    if (context.now >= due)
      outcome.queries.push({ kind: 'metric', key: keyAfter(reading), query: promQLOf(metric, pods, context) });
  }
  outcome.isOver = outcome.waits.length === 0;
  return outcome;
}

function readingOf(
  { name, metricsRange }: Metric,
  answer: QueryResult,
  failures: number,
  context: PlanContext,
): Reading {
  const reading = { name, at: iso(context.now), passed: false, failures };
  if (answer.kind !== 'samples')
    return { ...reading, detail: `cannot be read: ${'message' in answer ? answer.message : answer.kind}` };
  const min = Number(metricsRange.min ?? -Infinity);
  const max = Number(metricsRange.max ?? Infinity);
  const outlier = answer.values.find((value) => value < min || value > max);
  if (outlier !== undefined) {
    return {
      ...reading,
      failures: failures + 1,
      detail: `is ${outlier}, ${outlier < min ? `below ${min}` : `above ${max}`}`,
    };
  }
  if (answer.values.length === 0) return { ...reading, detail: 'has no data' };
  if (answer.values.some(Number.isNaN)) return { ...reading, detail: 'is NaN' };
  return { ...reading, passed: true, detail: 'is in range' };
}

function promQLOf({ query }: Metric, pods: readonly ManagedPod[], context: PlanContext): string {
  const updated = pods.filter(({ target, confirmed }) => confirmed && target?.revision === context.update.id);
  // A dot is the one special character of a pod's name. In brackets it needs no backslash, so any quoting will do.
  const pattern = updated.map(({ name }) => name.replaceAll('.', '[.]')).join('|');
  return query.replaceAll('$(UPDATED_PODS)', pattern);
}
