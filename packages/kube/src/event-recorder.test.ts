import { HttpResponse } from 'msw';
import { expect, onTestFinished, test, vi } from 'vitest';
import { EventRecorder, resources } from './index.ts';
import { failure, mockApi, object } from './testing/mock-api.ts';

const pod = object('web', 1);
const note = { type: 'Warning', reason: 'HookFailed', message: 'no answer' };

async function start(answer = () => HttpResponse.json({}), options = {}) {
  const { client, requests } = await mockApi(answer);
  const written = () => requests.map(({ method, body }) => `${method} ${body.count}`);
  return { requests, written, recorder: new EventRecorder(client, { component: 'test', ...options }) };
}

test('repeats are folded into one later patch of the count', async () => {
  const { recorder, written } = await start(undefined, { foldMs: 50 });
  for (let times = 0; times < 100; times++) recorder.record(resources.pods, pod, note);
  await expect.poll(written).toEqual(['POST 1', 'PATCH 100']);
});

test('an Event that has expired is created again', async () => {
  const { recorder, written } = await start(({ method }) =>
    method === 'PATCH' ? failure(404, '') : HttpResponse.json({}),
  );
  recorder.record(resources.pods, pod, note);
  recorder.record(resources.pods, pod, note);
  await recorder.stop();
  expect(written()).toEqual(['POST 1', 'PATCH 2', 'POST 2']);
});

test('a long message is cut between characters', async () => {
  const { recorder, requests } = await start();
  recorder.record(resources.pods, pod, { ...note, message: '🚀'.repeat(500) });
  await recorder.stop();
  expect(requests[0].body.message).toBe(`${'🚀'.repeat(255)}...`);
});

test('a failure is logged and holds up no later Event', async () => {
  const log = { warn: vi.fn() };
  const { recorder, written } = await start(() => failure(403, 'Forbidden'), { log });
  for (const message of 'ab') recorder.record(resources.pods, pod, { ...note, message });
  await recorder.stop();
  expect(written()).toEqual(['POST 1', 'POST 1']);
  expect(log.warn).toHaveBeenCalledTimes(2);
});

test('the backlog is bounded while the server is slow', async () => {
  const { promise, resolve } = Promise.withResolvers();
  const client = { create: vi.fn(() => promise) };
  const recorder = new EventRecorder(client, { component: 'test' });
  for (let index = 0; index < 5000; index++) recorder.record(resources.pods, object(`pod-${index}`, 1), note);
  const stopped = recorder.stop();
  resolve({});
  await stopped;
  expect(client.create).toHaveBeenCalledTimes(1001);
});

test.for([
  ['Normal', 9, 'patch'],
  ['Normal', 11, 'create'],
  ['Warning', 31, 'patch'],
  ['Warning', 61, 'create'],
])('a %s Event that is repeated after %i minutes takes a %s', async ([type, minutes, verb]) => {
  const now = vi.spyOn(performance, 'now').mockReturnValue(1);
  onTestFinished(() => now.mockRestore());
  const verbs = [];
  const client = { create: async () => verbs.push('create'), patch: async () => verbs.push('patch') };
  const recorder = new EventRecorder(client, { component: 'test' });
  recorder.record(resources.pods, pod, { ...note, type });
  now.mockReturnValue(minutes * 60_000);
  recorder.record(resources.pods, pod, { ...note, type });
  await recorder.stop();
  expect(verbs).toEqual(['create', verb]);
});
