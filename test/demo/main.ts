// `npm run demo`: on the user's cluster, or on a throwaway one, inside which it calls itself as it would on the user's.
import { resolve } from 'node:path';
import { Command } from 'commander';
import { findObstacle, kubeconfigFile, registry, runInCluster } from '../cluster/index.ts';
import { provideCluster } from '../cluster/lifecycle.ts';
import { exitWith, report } from '../cluster/progress.ts';
import { visit } from './visit.ts';

interface Flags {
  keep?: boolean;
  kubeconfig?: string;
  registry?: string;
  nginxImage?: string;
}

const ON_YOUR_OWN = 'npm run demo -- --kubeconfig FILE --registry REGISTRY';

async function onThrowawayCluster({ keep }: Flags): Promise<number> {
  const obstacle = await findObstacle();
  if (obstacle) throw new Error(`${obstacle}\nOr run the demo on a cluster of your own: ${ON_YOUR_OWN}`);
  const cluster = await provideCluster({});
  // What is in a cluster that is about to end needs no tidying.
  const flags = [`--kubeconfig=${kubeconfigFile}`, `--registry=${registry}`, ...(keep || cluster ? ['--keep'] : [])];
  const exitCode = await runInCluster([process.execPath, import.meta.filename, ...flags]);
  if (!keep) {
    await cluster?.stop();
    return exitCode;
  }
  await cluster?.keep();
  report(`The cluster is still up. Try these, and end it with the last:
  npm run cluster -- run kubectl get configmapsets,pods --all-namespaces
  npm run cluster -- run node apps/cli/src/main.ts history web --namespace configmapset-demo
  npm run cluster -- down`);
  return exitCode;
}

await new Command('npm run demo --')
  .description('Rolls a config change through real nginx pods, and then stops a broken one.')
  .option('--keep', 'leave everything running afterwards')
  .option('--kubeconfig <file>', 'use this cluster, and not a throwaway one; needs --registry')
  .option('--registry <registry>', 'where to push the two images, for that cluster to pull')
  .option('--nginx-image <image>', 'for that cluster: an nginx that runs as user 101')
  .showHelpAfterError()
  .action(async (flags: Flags) => {
    const { kubeconfig, registry: pushTo } = flags;
    if (kubeconfig && pushTo) {
      // npm runs scripts at the repository's root, and notes where the user was.
      await visit({ ...flags, kubeconfig: resolve(process.env.INIT_CWD ?? '', kubeconfig), registry: pushTo });
    } else if (kubeconfig || pushTo || flags.nginxImage) {
      throw new Error(`A cluster of your own needs both flags: ${ON_YOUR_OWN}`);
    } else {
      process.exitCode = await onThrowawayCluster(flags);
    }
  })
  .parseAsync()
  .catch(exitWith);
