import type { Container } from '@configmapset/kube';

const SHELL = /^(.*\/)?(ba|da|a)?sh$/;
/** A script that begins with a sleep in the foreground. */
const SLEEP = /^\s*(?:\S*\/)?sleep +(\d+)s? *(?:$|[;\n]|&&)/;

/** For how long the container's preStop hook does nothing but wait. 0 where its spec does not show that. */
export function preStopSleepSeconds({ lifecycle }: Container): number {
  const { sleep, exec } = lifecycle?.preStop ?? {};
  const words = exec?.command ?? [];
  const [program = '', flag, script = ''] = words;
  const line = SHELL.test(program) && flag === '-c' ? script : words.length === 2 ? words.join(' ') : '';
  return sleep?.seconds ?? Number(SLEEP.exec(line)?.[1] ?? 0);
}
