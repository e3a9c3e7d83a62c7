import type { Metric, Soak } from '@configmapset/api';
import type { Member } from './member.ts';
import type { Answer, Cause, Question, Wait } from './observation.ts';
import { iso, type Scene } from './scene.ts';

type Reading = NonNullable<Soak['metrics']>[number];

export interface SoakOutcome {
  soak: Soak;
  passed: boolean;
  failure?: Cause;
  questions: Question[];
  waits: Wait[];
}

/**
 * A soak passes when its time is over and every metric has been in range at or after that time.
 * @param subject who is soaking, for messages
 */
export function runSoak(
  before: Soak | undefined,
  seconds: number,
  subject: string,
  members: readonly Member[],
  scene: Scene,
): SoakOutcome {
  const since = before?.since ?? iso(scene.now);
  const end = Date.parse(since) + seconds * 1000;
  const deadline = end + scene.strategy.progressDeadlineSeconds * 1000;
  const outcome: SoakOutcome = { soak: { since }, passed: false, questions: [], waits: [] };
  if (scene.now < end)
    outcome.waits.push({ reason: 'Soaking', message: `${subject} is soaking until ${iso(end)}`, until: end });

  for (const metric of scene.strategy.rolloutPlan?.canaryMetric ?? []) {
    let reading = before?.metrics?.find(({ name }) => name === metric.name);
    const keyAfter = (last: Reading | undefined): string =>
      ['metric', metric.name, metric.query, since, last?.at].join('/');
    const answer = scene.answers.get(keyAfter(reading));
    if (answer) reading = read(metric, answer, reading?.failures ?? 0, scene);
    if (reading) (outcome.soak.metrics ??= []).push(reading);

    const askedAt = reading ? Date.parse(reading.at) : -Infinity;
    const message = `metric ${metric.name} ${reading?.detail ?? 'has not answered yet'}`;
    if (reading?.passed && askedAt >= end) continue;
    if (reading && reading.failures >= metric.failureLimit) outcome.failure = { reason: 'MetricOutOfRange', message };
    else if (reading && askedAt >= deadline) outcome.failure = { reason: 'ProgressDeadlineExceeded', message };

    const due = Math.min(askedAt + metric.intervalSeconds * 1000, askedAt < end ? end : deadline);
    outcome.waits.push({ reason: 'AwaitingMetric', message, until: due });
    if (scene.now >= due)
      outcome.questions.push({ kind: 'metric', key: keyAfter(reading), query: queryOf(metric, members, scene) });
  }
  outcome.passed = outcome.waits.length === 0;
  return outcome;
}

function read({ name, metricsRange }: Metric, answer: Answer, failures: number, scene: Scene): Reading {
  const reading = { name, at: iso(scene.now), passed: false, failures };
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

function queryOf({ query }: Metric, members: readonly Member[], scene: Scene): string {
  const updated = members.filter(({ target, confirmed }) => confirmed && target?.revision === scene.update.id);
  // A dot is the one special character of a pod's name. In brackets it needs no backslash, so any quoting will do.
  const pattern = updated.map(({ name }) => name.replaceAll('.', '[.]')).join('|');
  return query.replaceAll('$(UPDATED_PODS)', pattern);
}
