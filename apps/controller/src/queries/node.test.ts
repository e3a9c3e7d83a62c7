import { failure, mockApi } from '@configmapset/kube/testing';
import { expect, test } from 'vitest';
import { askNode } from './node.ts';

const pod = { metadata: { namespace: 'shop', name: 'web-0' }, spec: { nodeName: 'n1', containers: [{ name: 'app' }] } };
const lease = (second) =>
  Response.json({ spec: { leaseDurationSeconds: 40, renewTime: new Date(second * 1000).toISOString() } });
const unreachable = () => failure(403, 'Forbidden');

test.each([
  ['whose kubelet answers', [0], () => new Response(''), 'agreed', 2],
  ['that keeps no Lease', [], unreachable, 'agreed', 1],
  ['that only its next heartbeat vouches for', [0, 0, 10], unreachable, 'agreed', 4],
  ['that has missed a heartbeat', [0, 25], unreachable, 'failed', 3],
])('a node %s', async (_, heartbeats, log, kind, calls) => {
  const { client, requests } = await mockApi(({ path }) => {
    if (path.endsWith('/pods/web-0/log')) return log();
    expect(path).toMatch(/\/kube-node-lease\/leases\/n1$/);
    return heartbeats.length > 0 ? lease(heartbeats.shift()) : failure(404, 'NotFound');
  });
  const results = [];

  await askNode(
    { pod },
    { report: (result) => results.push(result), signal: new AbortController().signal },
    { client },
  );

  expect(results).toMatchObject([{ kind }]);
  expect(requests).toHaveLength(calls);
});
