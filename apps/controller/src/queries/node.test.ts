import { failure, mockApi } from '@configmapset/kube/testing';
import { expect, test, vi } from 'vitest';
import { askNode } from './node.ts';

const waits = vi.hoisted(() => []);
vi.mock(import('@configmapset/kube'), async (original) => ({
  ...(await original()),
  pause: async (ms) => void waits.push(ms),
}));

const pod = { metadata: { namespace: 'shop', name: 'web-0' }, spec: { nodeName: 'n1', containers: [{ name: 'app' }] } };
const lease = (time) => Response.json({ spec: { leaseDurationSeconds: 40, renewTime: new Date(time).toISOString() } });
const SETTLING = 6000 + 11_000;

// Heartbeats are in seconds from now. Each list is played in order, and its last entry repeats.
test.each([
  ['whose kubelet answers', { logs: [200] }, []],
  ['that keeps no Lease', { heartbeats: [], logs: [403] }, []],
  ['that only its next heartbeat vouches for', { heartbeats: [0, 0, 10], logs: [403] }, []],
  ['that has missed a heartbeat', { heartbeats: [0, 25, 25, 35], logs: [403] }, [SETTLING]],
  ['whose new kubelet beats early', { heartbeats: [0, 4, 4, 14], logs: [403] }, [SETTLING]],
  ['whose kubelet answers only later', { logs: [403, 200] }, [SETTLING]],
  ['whose new kubelet has yet to take up its pods', { logs: [404, 200] }, [SETTLING]],
  ['whose API server has just come back', { logs: [200], steadyMs: 3000 }, [8000]],
  ['whose kubelet never knows the pod', { logs: [404] }, [SETTLING]],
  ['that answers, but whose heartbeat is overdue', { heartbeats: [-30, 0], logs: [200] }, [SETTLING]],
  ['whose clock is behind', { heartbeats: [-100, -90], logs: [200] }, []],
  ['whose Lease we may not read', { heartbeats: [], noLease: 403, logs: [403] }, []],
])('a node %s is believed after these waits', async (_, story, expected) => {
  const { heartbeats = [0], noLease = 404, logs, steadyMs = Infinity } = story;
  const now = Date.now();
  const next = (list) => (list.length > 1 ? list.shift() : list[0]);
  const { client } = await mockApi(({ path }) => {
    if (path.endsWith('/kube-node-lease/leases/n1'))
      return heartbeats.length > 0 ? lease(now + next(heartbeats) * 1000) : failure(noLease, 'Refused');
    const code = next(logs);
    return code === 200 ? new Response('') : failure(code, 'Refused');
  });
  waits.length = 0;
  const pods = { steadyMs };
  const report = vi.fn();

  await askNode(
    { pod, failureWindowMs: 6000 },
    { report, signal: new AbortController().signal },
    { client, caches: { pods } },
  );

  expect(report.mock.calls).toEqual([[{ kind: 'agreed' }]]);
  expect(waits.filter((ms) => ms > 500)).toEqual(expected);
});
