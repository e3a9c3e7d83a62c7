import type { Command } from '@configmapset/protocol';
import { ifPossible } from '../system-error.ts';
import { Capture } from './capture.ts';
import { asHookError, HookError } from './hook-error.ts';

/** How long the pipes may stay open after the command's end, held by a process that left its group. */
const DRAIN_MS = 200;

export interface CommandOptions {
  cwd?: string;
  env?: Record<string, string>;
}

/** Leaves out the arguments, which may hold a token. */
export function describeCommand({ command }: Command): string {
  return command[0] ?? '';
}

/** Returns the start of the output. Nothing of the command's process group outlives the call. */
export async function runCommand(
  { command: [program = '', ...args] }: Command,
  limit: AbortSignal,
  options: CommandOptions = {},
): Promise<Buffer> {
  const { execa } = await import('execa');
  limit.throwIfAborted();
  if (program === '' || [program, ...args].some((word) => word.includes('\0'))) {
    throw new HookError('final', 'the command is empty or has a NUL character');
  }
  const child = execa(program, args, {
    ...options,
    detached: true,
    stdin: 'ignore',
    buffer: false,
    reject: false,
  });
  const output = new Capture();
  const pipes = [child.stdout, child.stderr];
  for (const pipe of pipes) pipe.on('data', (chunk: Buffer) => output.add(chunk));

  const { pid } = child;
  const killGroup = (): void => {
    if (pid) ifPossible(() => process.kill(-pid, 'SIGKILL'));
  };
  let draining: NodeJS.Timeout | undefined;
  child.nodeChildProcess.once('exit', () => {
    killGroup();
    draining = setTimeout(() => pipes.forEach((pipe) => pipe.destroy()), DRAIN_MS);
  });
  limit.addEventListener('abort', killGroup);
  process.once('exit', killGroup);
  const { exitCode, signal, code } = await child;
  clearTimeout(draining);
  limit.removeEventListener('abort', killGroup);
  process.off('exit', killGroup);

  if (exitCode === 0) return output.bytes();
  if (limit.aborted) throw new HookError('rejected', asHookError(limit.reason).message, output.bytes());
  if (exitCode !== undefined) throw new HookError('rejected', `exit code ${exitCode}`, output.bytes());
  if (signal) throw new HookError('rejected', `ended by ${signal}`, output.bytes());
  if (code === 'ENOENT') throw new HookError('final', "there is no such program in the agent's image");
  throw new HookError('rejected', `the program could not be started (${code})`);
}
