import { clientFor, listen } from '@configmapset/kube/testing';
import { STATUS_LOG_MESSAGE, statusDocument } from '@configmapset/protocol';
import { expect, test, vi } from 'vitest';
import { createMetrics } from '../metrics.ts';
import { AgentLine } from './agent-line.ts';

const awaited = { target: '0123456789ab', hold: false };
const applied = { podUID: 'ours', ...awaited, phase: 'Applied', initial: false, verified: false };
const logOf = (status) => `noise\n${JSON.stringify({ msg: STATUS_LOG_MESSAGE, status: statusDocument(status) })}\n`;
const saying = (status) => (_request, response) => response.end(JSON.stringify(statusDocument(status)));

/** A line to one pod, whose agent and whose log the test may replace. */
async function connect(agent, log = '') {
  const pod = { agent, log, asked: [], logReads: [] };
  const agentUrl = await listen((request, response) => {
    pod.asked.push(request.url);
    pod.agent(request, response);
  });
  const apiServer = await listen((request, response) => {
    pod.logReads.push(request.url);
    response.end(pod.log);
  });
  const line = new AgentLine({ client: clientFor(apiServer), metrics: createMetrics() });
  const query = {
    pod: { metadata: { namespace: 'shop', name: 'web', uid: 'ours' }, status: { podIP: '127.0.0.1' } },
    container: 'cms-web',
    port: Number(new URL(agentUrl).port),
    awaited,
  };
  return { pod, hear: (signal = new AbortController().signal) => line.hear(query, 1200, signal) };
}

test('an agent is asked at its pod’s IP to wait for the target, and its log is left alone', async () => {
  const { pod, hear } = await connect(saying(applied));

  expect(await hear()).toEqual(applied);
  expect(pod).toMatchObject({ asked: ['/status?target=0123456789ab&hold=false&waitMs=1200'], logReads: [] });
});

test.for([
  ['garbage', (_request, response) => response.end('<secret>'), 'the status is not JSON'],
  ['an unknown phase', saying({ ...applied, phase: 'secret' }), 'status.phase'],
  ['in a newer format', (_request, response) => response.end('{"v":9}'), 'format version 9'],
  ['with an error', (_request, response) => response.writeHead(500).end('secret'), 'HTTP status 500'],
  ['without end', (_request, response) => response.write('secret'.repeat(10_000)), 'longer than 8192 bytes'],
  ['for another pod', saying({ ...applied, podUID: 'secret' }), 'the answer is that of another pod'],
])('an agent that answers %s is not believed, nor quoted', async ([, agent, cause]) => {
  const { hear } = await connect(agent);

  const message = await hear().catch((error) => error.message);

  expect(message).toContain(cause);
  expect(message).toContain('the log of container cms-web ends in no status');
  expect(message).not.toContain('secret');
});

test('the log of a namesake is not believed either', async () => {
  const { hear } = await connect(({ socket }) => socket.destroy(), logOf({ ...applied, podUID: 'theirs' }));

  await expect(hear()).rejects.toThrow(/connection failed.*; the answer is that of another pod/);
});

test('where the IP fails the log answers, without a wait for the IP, until that works again', async () => {
  const logged = { ...applied, phase: 'Waiting' };
  const { pod, hear } = await connect(({ socket }) => socket.destroy(), logOf(logged));
  expect(await hear()).toEqual(logged);
  expect(pod.logReads).toEqual([expect.stringMatching(/\/namespaces\/shop\/pods\/web\/log\?container=cms-web/)]);

  const hanging = [];
  pod.agent = (...exchange) => hanging.push(exchange);
  expect([await hear(), await hear()]).toEqual([logged, logged]);
  await vi.waitFor(() => expect(hanging).toHaveLength(1), 5000);

  pod.agent = saying(applied);
  pod.agent(...hanging[0]);
  await vi.waitFor(async () => expect(await hear()).toEqual(applied), 5000);
});

test('a query that is dropped does not go on to the log', async () => {
  const asking = new AbortController();
  const { pod, hear } = await connect(() => asking.abort(new Error('dropped')), logOf(applied));

  await expect(hear(asking.signal)).rejects.toThrow('dropped');
  expect(pod.logReads).toEqual([]);
});
