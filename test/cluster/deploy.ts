import { join } from 'node:path';
import { runInCluster } from './enter.ts';
import { runtimeDir } from './layout.ts';

/**
 * Builds our images and installs or upgrades the chart on the throwaway cluster, from inside it or outside.
 * `settings` are as for Helm's `--set`, and last until the next deployment. Deployments take turns.
 */
export async function deploy(settings: readonly string[] = []): Promise<void> {
  const inTurn = ['flock', '--no-fork', join(runtimeDir, 'deploy.lock')];
  const exitCode = await runInCluster([
    ...inTurn,
    process.execPath,
    join(import.meta.dirname, 'install.ts'),
    ...settings,
  ]);
  if (exitCode !== 0) throw new Error('ConfigMapSet was not deployed.');
}
