import { text } from 'node:stream/consumers';
import { listen } from '@configmapset/kube/testing';
import { expect, test } from 'vitest';
import { createMetrics } from '../metrics.ts';
import { askPrometheus } from './metric.ts';

const success = (resultType, result) => ({ status: 'success', data: { resultType, result } });
const vector = (...values) =>
  success(
    'vector',
    values.map((value) => ({ metric: {}, value: [1, value] })),
  );
const answering = (reply, status = 200) =>
  listen((_request, response) => response.writeHead(status).end(reply.trim ? reply : JSON.stringify(reply)));

async function samplesFrom(prometheusUrl, query = 'up') {
  let samples;
  const poll = { report: ({ values }) => (samples = values), signal: new AbortController().signal };
  await askPrometheus({ query }, poll, { settings: { prometheusUrl }, metrics: createMetrics() });
  return samples;
}

test('the query is posted as a form, below the path of the configured URL', async () => {
  const query = 'a{pod=~"x[.]y|z"} + b{q="&=%"}';
  let seen;
  const url = await listen((request, response) => {
    void text(request).then((sent) => {
      seen = [request.method, request.url, new URLSearchParams(sent).get('query')];
      response.end(JSON.stringify(vector()));
    });
  });

  expect(await samplesFrom(`${url}/prom/`, query)).toEqual([]);
  expect(seen).toEqual(['POST', '/prom/api/v1/query', query]);
});

test('every sample of a vector is read, and so is a scalar', async () => {
  const reply = vector('0.5', '-1e-3', '+Inf', '-Inf', 'NaN');

  expect(await samplesFrom(await answering(reply))).toEqual([0.5, -0.001, Infinity, -Infinity, Number.NaN]);
  expect(await samplesFrom(await answering(success('scalar', [1, '7'])))).toEqual([7]);
});

test('a value that is no number is never taken for 0', async () => {
  expect(await samplesFrom(await answering(vector('', 'many')))).toEqual([Number.NaN, Number.NaN]);
});

test.for([
  ['Prometheus says: parse error', { status: 'error', error: 'parse error' }, 400],
  ['the query must give an instant vector or a scalar', success('matrix', []), 200],
  ['Prometheus answers with HTTP status 502 and no JSON', '<html>', 502],
  ['Prometheus answers with HTTP status 401', { message: 'who are you?' }, 401],
])('an answer without samples names its cause: %s', async ([cause, reply, status]) => {
  await expect(samplesFrom(await answering(reply, status))).rejects.toThrow(cause);
});

test('without a Prometheus, the error names the setting', async () => {
  await expect(samplesFrom(undefined)).rejects.toThrow("the chart's prometheus.url is not set");
});
