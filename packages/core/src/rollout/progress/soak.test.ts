import { updateStrategy } from '@configmapset/api';
import { expect, test } from 'vitest';
import { runSoak } from './soak.ts';

const SECONDS = 30;
const samples = (...values) => ({ kind: 'samples', values });

/** Soaks, and gives the answer that `answerAt` has for that second to each query, until there is an outcome. */
function soak(answerAt, metric = {}, pods = []) {
  const canaryMetric = [{ name: 'errors', query: 'errors', metricsRange: { min: 0, max: '0.1' }, ...metric }];
  const strategy = updateStrategy.parse({ progressDeadlineSeconds: 100, rolloutPlan: { canaryMetric } });
  const queries = [];
  let outcome;
  for (let second = 0; second < 1000; second++) {
    const context = {
      strategy,
      progressDeadlineMs: 100_000,
      update: { id: 'new' },
      now: second * 1000,
      queryResults: new Map(),
    };
    outcome = runSoak(outcome?.soak, SECONDS, 'batch 0', pods, context);
    for (const { key, query } of outcome.queries) {
      queries.push({ second, query });
      outcome = runSoak(outcome.soak, SECONDS, 'batch 0', pods, {
        ...context,
        queryResults: new Map([[key, answerAt(second)]]),
      });
    }
    if (outcome.isOver || outcome.failure) return { ...outcome, second, queries };
  }
  throw new Error('The soak never ended');
}

test('a metric is asked at each interval and at the end, and then the soak passes', () => {
  const { isOver, queries } = soak(() => samples(0, 0.1), { intervalSeconds: 12 });

  expect([isOver, queries.map(({ second }) => second)]).toEqual([true, [0, 12, 24, 30]]);
});

test.each([
  [samples(0, 0.2), 'is 0.2, above 0.1'],
  [samples(-1), 'is -1, below 0'],
  [samples(Number.NaN, Infinity), 'is Infinity, above 0.1'],
])('one sample out of range fails the revision at once: %j', (answer, detail) => {
  expect(soak(() => answer)).toMatchObject({
    second: 0,
    isOver: false,
    failure: { reason: 'MetricOutOfRange', message: `metric errors ${detail}` },
  });
});

test.each([
  ['has no data', samples()],
  ['is NaN', samples(0, Number.NaN)],
  ['cannot be read: connection refused', { kind: 'trouble', message: 'connection refused' }],
])('a metric that %s never passes, and fails at the deadline', (detail, answer) => {
  expect(soak(() => answer)).toMatchObject({
    second: SECONDS + 100,
    isOver: false,
    failure: { reason: 'ProgressDeadlineExceeded', message: `metric errors ${detail}` },
  });
});

test('good answers from before the end do not make up for no data at the end', () => {
  expect(soak((second) => (second >= 25 && second < 55 ? samples() : samples(0)))).toMatchObject({
    isOver: true,
    second: 60,
  });
});

test('failureLimit counts answers out of range, in a row or not', () => {
  const badAt = (seconds) => soak((second) => samples(Number(seconds.includes(second))), { failureLimit: 2 });

  expect(badAt([10]).isOver).toBe(true);
  expect(badAt([0, 20])).toMatchObject({ second: 20, failure: { reason: 'MetricOutOfRange' } });
});

test('$(UPDATED_PODS) matches the confirmed pods and no others', () => {
  const pod = (name, revision, confirmed) => ({ name, target: { revision }, confirmed });
  const pods = [pod('web.eu-0', 'new', {}), pod('web-1', 'new', {}), pod('web-2', 'new'), pod('web-3', 'old', {})];
  const { queries } = soak(() => samples(0), { query: 'a{pod=~"$(UPDATED_PODS)"}/b{pod=~"$(UPDATED_PODS)"}' }, pods);

  expect(queries[0].query).toBe('a{pod=~"web[.]eu-0|web-1"}/b{pod=~"web[.]eu-0|web-1"}');
});
