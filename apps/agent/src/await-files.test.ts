// Mode `single`: one container, whose postStart hook keeps the app from starting.
import { AWAIT_FILES_ARGUMENT, statusInLog } from '@configmapset/protocol';
import { expect, test } from 'vitest';
import { startApp } from './testing/fixtures.ts';
import { A, B, Pod, startAgent, targetOf } from './testing/pod.ts';

const runHook = (pod, env) => startAgent([AWAIT_FILES_ARGUMENT], { ...pod.env('single'), ...env });

test('the hook returns once the first files are there, and only later targets are told to the app', async () => {
  const pod = await Pod.create();
  const { port, calls } = await startApp();
  const effect = { postHook: { httpGet: [{ port }] } };
  pod.project(targetOf('first', A, effect), A);
  const hook = runHook(pod);
  pod.run('single');

  expect(await hook.ended).toBe(0);
  expect(pod.read()).toBe('A');
  expect(await pod.status()).toMatchObject({ phase: 'Applied', initial: true });
  expect(calls).toHaveLength(0);

  expect(await pod.update('t2', B, effect)).toMatchObject({ phase: 'Applied', initial: false });
  expect(calls).toHaveLength(1);
});

test.each([
  ['no target', [''], 'the pod has no target yet'],
  ['no bundle', [targetOf('first', A)], `the bundle of revision ${A.revision} has not reached the pod`],
  ['a failed check', [targetOf('first', A, { check: { command: ['false'] } }), A], 'check (false): exit code 1'],
])(
  'with %s the hook fails, the agent waits to be stopped, and its next start takes a better target',
  async (_, projection, error) => {
    const pod = await Pod.create();
    pod.project(...projection);
    const stuck = pod.run('single');
    const hook = runHook(pod);
    expect([await hook.ended, hook.output()]).toEqual([1, expect.stringContaining(error)]);
    expect([await pod.ready(), pod.visible()]).toEqual([false, {}]);
    await expect.poll(() => statusInLog(stuck.output())?.error).toBe(error);
    stuck.child.kill();
    expect(await stuck.ended).toBe(0);

    pod.project(targetOf('t2', B), B);
    pod.run('single');
    expect(await pod.settled('t2')).toMatchObject({ phase: 'Applied', initial: true });
  },
);

test('after a restart it takes the app to be running, and stays up though its target has no bundle', async () => {
  const pod = await Pod.create();
  const { port, calls } = await startApp();
  pod.project(targetOf('first', A), A);
  pod.run('single');
  await pod.settled('first');
  await pod.crash();

  const effect = { postHook: { httpGet: [{ port }] } };
  pod.project(targetOf('t2', B, effect));
  pod.run('single');
  expect(await runHook(pod).ended).toBe(0);
  expect([await pod.ready(), pod.read()]).toEqual([true, 'A']);

  expect(await pod.update('t2', B, effect)).toMatchObject({ phase: 'Applied', initial: false });
  expect(calls).toHaveLength(1);
});

test("the hook does not take another pod's agent for its own", async () => {
  const pod = await Pod.running();
  const other = runHook(pod, { CMS_POD_UID: 'uid-2' });
  expect(await runHook(pod).ended).toBe(0);
  expect(await runHook(pod).ended).toBe(0);

  expect(other.child.exitCode).toBeNull();
});
