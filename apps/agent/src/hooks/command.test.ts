import { expect, test } from 'vitest';
import { eventually, HAS_PROC } from '../testing/fixtures.ts';
import { MAX_CAPTURE_BYTES } from './capture.ts';
import { runCommand } from './command.ts';
import { listProcesses } from './processes.ts';
import { withTimeout } from './timing.ts';

const run = (command, seconds = 20) =>
  withTimeout(seconds, new AbortController().signal, (limit) => runCommand({ command }, limit));
const isAlive = (id) => listProcesses().some(({ pid, zombie }) => pid === Number(id) && !zombie);

test('arguments reach the program untouched by any shell', async () => {
  expect(String(await run(['echo', '$HOME', '*', '; false']))).toBe('$HOME * ; false\n');
});

test.runIf(HAS_PROC)('a time-out ends a hung command and its children, though they ignore SIGTERM', async () => {
  const hookError = await run(['sh', '-c', 'trap "" TERM; sleep 600 & echo $!; wait'], 1).catch((error) => error);

  expect(hookError).toMatchObject({ kind: 'rejected', message: 'timed out after 1 s' });
  expect(String(hookError.output)).toMatch(/^\d+\n$/);
  await eventually(() => expect(isAlive(hookError.output)).toBe(false));
});

test.runIf(HAS_PROC)('a child that the command leaves behind neither holds the hook up nor lives on', async () => {
  const child = await run(['sh', '-c', 'sleep 600 & echo $!']);

  await eventually(() => expect(isAlive(child)).toBe(false));
});

test.runIf(HAS_PROC)('a daemon that keeps the pipes open does not hold the hook up', async () => {
  const script = `const daemon = child_process.spawn('sleep', ['600'], { detached: true, stdio: 'inherit' });
    daemon.unref(); console.log(String(daemon.pid))`;

  const daemon = Number(await run([process.execPath, '-e', script]));

  expect(isAlive(daemon)).toBe(true);
  process.kill(daemon, 'SIGKILL');
});

test('output is bounded', async () => {
  expect((await run(['head', '-c', '20000000', '/dev/zero'])).length).toBe(MAX_CAPTURE_BYTES);
});

test.each([
  [['sh', '-c', 'exit 7'], 'rejected', 'exit code 7'],
  [['sh', '-c', 'kill -9 $$'], 'rejected', 'ended by SIGKILL'],
  [['/etc/passwd'], 'rejected', 'the program could not be started (EACCES)'],
  [['no-such-program'], 'final', "there is no such program in the agent's image"],
  [['echo', 'a\0b'], 'final', 'the command is empty or has a NUL character'],
])('the failure of %j names its cause', async (command, kind, message) => {
  await expect(run(command)).rejects.toMatchObject({ kind, message });
});
