import { existsSync } from 'node:fs';
import { listProcesses } from './hooks/processes.ts';

// Node waits only for the children that it started. As PID 1 it also inherits the orphans of hook commands, which then
// stay zombies. A shell waits for all of them.

const SHELL = '/bin/sh';
const MAX_ZOMBIES = 64;

// The first `wait` also ends when a trap has run.
const SUPERVISE = `"$@" & agent=$!
trap 'kill -TERM $agent; wait $agent; exit $?' TERM INT
wait $agent`;

/** As PID 1, becomes a shell that runs a fresh agent. To the agent that is a crash; the container does not restart. */
export function handOverToShell(): void {
  if (process.pid !== 1 || !existsSync(SHELL)) return;
  const agent = [process.execPath, ...process.execArgv, ...process.argv.slice(1)];
  process.execve?.(SHELL, ['sh', '-c', SUPERVISE, 'sh', ...agent], process.env);
}

/** Most agents never inherit an orphan, so they are spared the second start until it is needed. */
export function boundZombies(): void {
  if (process.pid !== 1) return;
  let timer: NodeJS.Timeout | undefined;
  // Each zombie comes with this signal, and so does the end of a command.
  process.on('SIGCHLD', () => {
    timer ??= setTimeout(() => {
      timer = undefined;
      shedZombies();
    }, 5000);
  });
}

function shedZombies(): void {
  const children = listProcesses().filter(({ parent }) => parent === 1);
  const zombies = children.filter(({ zombie }) => zombie);
  const commandIsRunning = children.some(({ pid, group, zombie }) => !zombie && pid === group);
  if (zombies.length < MAX_ZOMBIES || commandIsRunning) return;
  handOverToShell();
  process.stderr.write(
    `configmapset-agent: restarting to be rid of ${zombies.length} zombies, as there is no ${SHELL}\n`,
  );
  process.exit(1);
}
