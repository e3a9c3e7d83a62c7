import { failure, mockApi } from '@configmapset/kube/testing';
import { expect, test, vi } from 'vitest';
import { askNode } from './node.ts';

const waits = vi.hoisted(() => []);
vi.mock(import('@configmapset/kube'), async (original) => ({
  ...(await original()),
  pause: async (ms) => void waits.push(ms),
}));

const pod = { metadata: { namespace: 'shop', name: 'web-0' }, spec: { nodeName: 'n1', containers: [{ name: 'app' }] } };
const lease = (second) =>
  Response.json({ spec: { leaseDurationSeconds: 40, renewTime: new Date(second * 1000).toISOString() } });
const SETTLING = 6000 + 11_000;

// Each list is played in order, and its last entry repeats.
test.each([
  ['whose kubelet answers', { logs: [200] }, []],
  ['that keeps no Lease', { heartbeats: [], logs: [403] }, []],
  ['that only its next heartbeat vouches for', { heartbeats: [0, 0, 10], logs: [403] }, []],
  ['that has missed a heartbeat', { heartbeats: [0, 25, 25, 35], logs: [403] }, [SETTLING]],
  ['whose new kubelet beats early', { heartbeats: [0, 4, 4, 14], logs: [403] }, [SETTLING]],
  ['whose kubelet answers only later', { logs: [403, 200] }, [SETTLING]],
  ['whose new kubelet has yet to take up its pods', { logs: [404, 200] }, [SETTLING]],
  ['whose API server has just come back', { logs: [200], steadyMs: 3000 }, [8000]],
])('a node %s is believed after these waits', async (_, { heartbeats = [0], logs, steadyMs = Infinity }, expected) => {
  const next = (list) => (list.length > 1 ? list.shift() : list[0]);
  const { client } = await mockApi(({ path }) => {
    if (path.endsWith('/kube-node-lease/leases/n1'))
      return heartbeats.length ? lease(next(heartbeats)) : failure(404, 'NotFound');
    const code = next(logs);
    return code === 200 ? new Response('') : failure(code, 'Refused');
  });
  waits.length = 0;
  const pods = {
    get steadyMs() {
      return waits.reduce((sum, ms) => sum + ms, steadyMs);
    },
  };
  const report = vi.fn();

  await askNode(
    { pod, failureWindowMs: 6000 },
    { report, signal: new AbortController().signal },
    { client, caches: { pods } },
  );

  expect(report.mock.calls).toEqual([[{ kind: 'agreed' }]]);
  expect(waits.filter((ms) => ms > 500)).toEqual(expected);
});
