import { text } from 'node:stream/consumers';
import { listen } from '@configmapset/kube/testing';
import { expect, test } from 'vitest';
import { createMetrics } from '../metrics.ts';
import { askGate } from './gate.ts';

const body = { set: 'web', namespace: 'shop', revision: 'abc', batch: 0, phase: 'pre-batch-rollout', metadata: {} };

/** Asks a gate that answers with `status`, or never. */
async function ask(status, fields = {}, allowedWebhookHosts = ['127.0.0.1']) {
  const requests = [];
  const url = await listen((request, response) => {
    void text(request).then((sent) => {
      requests.push({ method: request.method, type: request.headers['content-type'], body: sent });
      if (status) response.writeHead(status, { location: '/elsewhere' }).end();
    });
  });
  const metrics = createMetrics();
  let result;
  await askGate(
    { gate: { url, method: 'POST', timeoutSeconds: 20, ...fields }, body },
    { report: ({ kind }) => (result = kind), signal: new AbortController().signal },
    { settings: { allowedWebhookHosts }, metrics },
  ).catch(({ message }) => (result = message));
  return { result, requests, outcomes: (await metrics.calls.get()).values.map(({ labels }) => labels.outcome) };
}

test('a gate gets the query as JSON, and agrees with any 2xx', async () => {
  expect(await ask(204)).toEqual({
    result: 'agreed',
    requests: [{ method: 'POST', type: 'application/json', body: JSON.stringify(body) }],
    outcomes: ['answered'],
  });
});

test('a GET has no body', async () => {
  expect((await ask(200, { method: 'GET' })).requests).toEqual([{ method: 'GET', body: '' }]);
});

test.for([307, 403, 500])('status %i is a refusal', async (status) => {
  expect(await ask(status)).toMatchObject({ result: `HTTP status ${status}`, requests: [{}], outcomes: ['refused'] });
});

test('expectedStatus replaces the statuses that mean yes', async () => {
  expect((await ask(404, { expectedStatus: [404] })).result).toBe('agreed');
  expect((await ask(200, { expectedStatus: [404] })).result).toBe('HTTP status 200');
  expect((await ask(200, { expectedStatus: [] })).result).toBe('agreed');
});

test('silence is no agreement', async () => {
  expect(await ask(undefined, { timeoutSeconds: 0.05 })).toMatchObject({
    result: 'no answer within 0.05 s',
    outcomes: ['failed'],
  });
});

test('a host that the chart no longer allows is not called', async () => {
  expect(await ask(200, {}, [])).toEqual({
    result: "its host is not in the chart's rollout.allowedWebhookHosts",
    requests: [],
    outcomes: [],
  });
});
