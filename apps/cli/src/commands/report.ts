import { GROUP } from '@configmapset/api';
import { EXIT, type ExitCode } from '../exit.ts';
import type { Session } from '../session.ts';

/** Prints the set for `--output`, and else one line in kubectl's form. */
export function report({ terminal, options }: Session, set: { metadata: { name?: string } }, what: string): ExitCode {
  if (options.output) terminal.printData(set, options.output);
  else terminal.say(`configmapset.${GROUP}/${set.metadata.name} ${what}`);
  return EXIT.ok;
}
