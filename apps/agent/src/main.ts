import { AWAIT_FILES_ARGUMENT } from '@configmapset/protocol';
import { readSettings } from './settings.ts';
import { UsageError } from './usage-error.ts';

// Each mode loads only what it uses, since the agent's start adds to that of every pod.
async function run(args: string[]): Promise<void> {
  if (args[0] === AWAIT_FILES_ARGUMENT) return (await import('./await-files.ts')).awaitFiles(readSettings(process.env));
  if (args.length > 0) return (await import('./standalone/run.ts')).runStandalone(args);
  const settings = readSettings(process.env);
  if (settings.mode === 'sidecar' || settings.mode === 'single')
    return (await import('./sidecar.ts')).runSidecar(settings);
  return (await import('./first-files.ts')).writeFirstFiles(settings);
}

// In a shared process namespace, a signal for an app called "node" must not find an agent.
process.title = 'cms-agent';
process.umask(0o022);

try {
  await run(process.argv.slice(2));
} catch (error) {
  if (!(error instanceof UsageError)) throw error;
  process.stderr.write(`configmapset-agent: ${error.message}\n`);
  process.exit(2);
}
