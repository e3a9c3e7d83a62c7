import { expect, onTestFinished, test, vi } from 'vitest';
import { eventually, HAS_PROC, start, uniqueShell } from '../testing/fixtures.ts';
import { parseStat, seesOnlyItsContainer, topmost } from './processes.ts';
import { findApp, sendSignal } from './signal.ts';

// The app must not be a child of the process that signals it, so it is started as an orphan.
async function startOrphan(script) {
  const { name, path } = uniqueShell();
  const { child, output } = start('sh', ['-c', 'exec 3<&0; "$0" -c "$1" <&3 &', path, script]);
  onTestFinished(() => void process.kill(-Number(child.pid), 'SIGKILL'));
  await eventually(() => expect([child.exitCode, output()]).toEqual([0, 'up\n']));
  return { name, output };
}

const IDLE = 'echo up; sleep 600 & while :; do wait; done';

test.runIf(HAS_PROC)('a signal goes to the topmost process of the name, and not to its workers', async () => {
  const { name, output } = await startOrphan(
    `trap 'echo master' HUP; (trap 'echo worker' HUP; ${IDLE}) & while :; do wait; done`,
  );

  sendSignal({ process: name, signal: 'SIGHUP' });

  await eventually(() => expect(output()).toBe('up\nmaster\n'));
});

test.runIf(HAS_PROC)('an app that has no handler yet is not signalled, and counts as not there', async () => {
  const { name } = await startOrphan(IDLE);

  expect(() => sendSignal({ process: name, signal: 'SIGHUP' })).toThrow(
    expect.objectContaining({ kind: 'absent', message: 'the process does not handle SIGHUP yet, so it was not sent' }),
  );
});

test.runIf(HAS_PROC)('a process of another user gets an error that says what to set', async () => {
  const { name } = await startOrphan(IDLE);
  const uid = process.getuid();
  vi.spyOn(process, 'getuid').mockReturnValue(65532);
  vi.spyOn(process, 'kill').mockImplementationOnce(() => {
    throw Object.assign(new Error('kill EPERM'), { code: 'EPERM' });
  });
  onTestFinished(() => void vi.restoreAllMocks());

  expect(() => sendSignal({ process: name, signal: 'SIGHUP' })).toThrow(
    `the agent runs as UID 65532 and may not signal UID ${uid}: set runAsUser: ${uid}`,
  );
});

const tree = (...rows) => rows.map(([pid, parent, name, zombie = false]) => ({ pid, parent, name, zombie }));

test("each container's topmost process counts, but no zombie and none of the agent's own", () => {
  const all = tree([1, 0, 'pause'], [5, 0, 'app'], [6, 5, 'sh'], [7, 6, 'app'], [8, 0, 'app'], [9, 1, 'app', true]);
  all.push(...tree([20, 0, 'app'], [21, 20, 'app']));

  expect(topmost(all, ({ name }) => name === 'app', 20).map(({ pid }) => pid)).toEqual([5, 8]);
});

test('"no such process" asks for a new pod only where the process namespace is not shared', () => {
  const missing = uniqueShell().name;

  expect(seesOnlyItsContainer(tree([1, 0, 'agent'], [9, 0, 'sh']), 1)).toBe(true);
  expect(() => findApp(tree([1, 0, 'sh'], [process.pid, 1, 'agent']), missing)).toThrow('pod must be recreated');
  expect(() => findApp(tree([1, 0, 'pause'], [process.pid, 0, 'agent']), missing)).toThrow('(no such process)');
});

test('a name with spaces and brackets is read whole', () => {
  expect(parseStat(`42 (a) (b c) S 7 42 ${'0 '.repeat(16)}1250 0\n`)).toEqual({
    pid: 42,
    name: 'a) (b c',
    parent: 7,
    group: 42,
    zombie: false,
    started: 12.5,
  });
});
