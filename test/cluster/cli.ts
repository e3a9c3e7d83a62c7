import { join } from 'node:path';
import { Argument, Command } from 'commander';
import { deploy } from './deploy.ts';
import { runInCluster } from './enter.ts';
import { buildLastRelease } from './last-release.ts';
import { cacheDir } from './layout.ts';
import { startCluster, stopCluster } from './lifecycle.ts';
import { exitWith, report } from './progress.ts';
import { findObstacle } from './requirements.ts';
import { defaultShape, kubernetesOption, nodesOption, type Shape } from './shape.ts';

const program = new Command('cluster')
  .description('A throwaway Kubernetes cluster of real nodes, in namespaces of its own. It needs root on Linux.')
  .enablePositionalOptions()
  .showHelpAfterError()
  .addHelpText('after', `\nPrograms, images and logs are kept in ${cacheDir}. Set CONFIGMAPSET_CACHE to move them.`)
  .hook('preAction', async () => {
    const obstacle = await findObstacle();
    if (obstacle) throw new Error(obstacle);
  });

program
  .command('up')
  .description('boot the cluster, build the images and install the chart')
  .option('--bare', 'only boot')
  .addOption(nodesOption().default(defaultShape.nodes))
  .addOption(kubernetesOption().default(defaultShape.kubernetes))
  .action(async (options: Shape & { bare?: boolean }) => {
    const cluster = await startCluster(options);
    await cluster.keep();
    report('The cluster is up. Try: npm run cluster -- run kubectl get pods --all-namespaces');
  });

program
  .command('deploy')
  .description('build the images again and upgrade the chart')
  .option('--set <key=value...>', 'values for the chart, until the next deploy')
  .action((options: { set?: string[] }) => deploy(options.set));

program
  .command('build-release')
  .description('build the last release for the upgrade test, which cannot download packages from inside the cluster')
  .action(async () => report(`The last release is in ${await buildLastRelease()}.`));

program
  .command('run')
  .description("run a command with the cluster's network, KUBECONFIG and programs (kubectl, helm, etcdctl, ctr, nft)")
  .argument('<command...>')
  .passThroughOptions()
  .action(async (command: string[]) => {
    // npm runs scripts at the repository's root, and notes where the user was.
    const cwd = process.env.npm_lifecycle_event === 'cluster' ? process.env.INIT_CWD : undefined;
    process.exitCode = await runInCluster(command, cwd);
  });

program
  .command('node')
  .description('stop one of several nodes as a power cut would, cut off its network, or bring it back from either')
  .addArgument(new Argument('<action>').choices(['stop', 'cut-off', 'start']))
  .argument('<name>', 'such as node-2')
  .action(async (action: string, name: string) => {
    process.exitCode = await runInCluster([process.execPath, join(import.meta.dirname, 'node-cli.ts'), action, name]);
  });

program
  .command('down')
  .description('end the cluster and all that runs in it')
  .action(async () => {
    report((await stopCluster()) ? 'The cluster is down.' : 'No cluster was up.');
  });

await program.parseAsync().catch(exitWith);
