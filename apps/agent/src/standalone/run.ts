import manifest from '../../package.json' with { type: 'json' };
import { isSystemError } from '../system-error.ts';
import { createLog } from '../log.ts';
import { metricsRoute } from '../metrics.ts';
import { handOverToShell } from '../reaper.ts';
import { healthRoute, replyReady, serve, type Route } from '../server.ts';
import { requireDirectory } from '../setting-values.ts';
import { exitOnTermination } from '../termination.ts';
import { UsageError } from '../usage-error.ts';
import { watchDirectories } from '../watch.ts';
import { parseFlags, type Flags } from './flags.ts';
import { HELP } from './help.ts';
import { Reloader } from './reloader.ts';

/** kubelet updates a pod's volumes one after another. Those that change within this time make one reload. */
const GATHER_MS = 100;

export async function runStandalone(args: string[]): Promise<void> {
  const flags = parseFlags(args);
  if (flags === 'help') process.stdout.write(HELP);
  else if (flags === 'version') process.stdout.write(`${manifest.version}\n`);
  else await follow(flags);
}

async function follow(flags: Flags): Promise<void> {
  const directories = flags.directories.map((directory) => requireDirectory('--volume-dir', directory));
  // Now or never: this mode keeps no record, so a later start could miss a change.
  if (flags.commands.length > 0) handOverToShell();
  exitOnTermination(0);

  const log = createLog();
  let reloader: Reloader;
  try {
    reloader = new Reloader(flags, log);
  } catch (error) {
    if (!isSystemError(error)) throw error;
    throw new UsageError(`cannot read --volume-dir: ${error.message}. Run the agent as a user that may read it.`);
  }
  await serve(
    flags.address,
    new Map<string, Route>([
      ['/healthz', healthRoute],
      ['/readyz', (response) => replyReady(response, reloader.unready)],
      [flags.metricsPath, metricsRoute(() => reloader.metrics())],
    ]),
  );

  let gathering: NodeJS.Timeout | undefined;
  watchDirectories(directories, () => {
    gathering ??= setTimeout(() => {
      gathering = undefined;
      reloader.look();
    }, GATHER_MS);
  });
  log.info({ directories }, 'watching');
}
