import { spawnSync } from 'node:child_process';
import { expect, inject, test } from 'vitest';
import { listProcesses } from './hooks/processes.ts';
import { eventually, start } from './testing/fixtures.ts';
import { B, C, Pod } from './testing/pod.ts';

const AS_PID_1 = ['--user', '--map-root-user', '--pid', '--fork', '--mount-proc'];
const canBePid1 = spawnSync('unshare', [...AS_PID_1, 'true']).status === 0;
const childrenOf = (pid) => listProcesses().filter(({ parent }) => parent === pid);

test.runIf(canBePid1)('as PID 1 the agent gets rid of zombies, goes on working, and exits on SIGTERM', async () => {
  const pod = await Pod.initialized();
  const container = start('unshare', [...AS_PID_1, process.execPath, inject('agent')], pod.env('sidecar'));
  const orphans = { postHook: { exec: [{ command: ['sh', '-c', 'for i in $(seq 70); do sleep 600 & done'] }] } };
  const applied = await pod.update('t2', B, orphans);
  const [{ pid }] = childrenOf(container.child.pid);

  await eventually(() => expect(childrenOf(pid)).toMatchObject([{ name: 'cms-agent', zombie: false }]));
  expect(await pod.settled('t2')).toEqual(applied);
  await pod.update('t3', C, orphans);
  await eventually(() => expect(childrenOf(pid)).toHaveLength(1));

  process.kill(pid, 'SIGTERM');
  expect(await container.ended).toBe(0);
});
