// `npm run chaos`. Outside the throwaway cluster it boots one, and calls itself inside.
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { KubeClient } from '@configmapset/kube';
import { Command, Option } from 'commander';
import { deploy, isInsideCluster, kubeconfigFile } from '../cluster/index.ts';
import { insideCluster } from '../cluster/inside.ts';
import { buildLastRelease } from '../cluster/last-release.ts';
import { cacheDir } from '../cluster/layout.ts';
import { exitWith, report } from '../cluster/progress.ts';
import { between, kubernetesOption, type KubernetesVersion } from '../cluster/shape.ts';
import { diagnose } from '../support/diagnosis.ts';
import { TestNamespace } from '../support/namespace.ts';
import { findLeader, timeHandOver } from './faults/controller.ts';
import { faults, ownFaults } from './faults/index.ts';
import { deployMutant, type Mutant, mutants } from './mutants.ts';
import { judge } from './referee/index.ts';
import { ChaosRun, type Outcome } from './run.ts';
import { Soak } from './soak.ts';
import { summarize } from './summary.ts';

const HAND_OVERS = 5;
const recordsDir = join(cacheDir, 'chaos');

interface Flags {
  faults: number;
  seed: number;
  own?: boolean;
  soak?: number;
  without?: Mutant;
  judge?: string;
  kubernetes?: KubernetesVersion;
}

async function run({ faults: count, seed, own, soak: minutes, without }: Flags): Promise<void> {
  // A fault must be undone, or the cluster would be left with a frozen leader or a black hole.
  const interruption = new AbortController();
  for (const name of ['SIGINT', 'SIGTERM']) process.on(name, () => interruption.abort(new Error('Interrupted.')));
  const client = KubeClient.load({ kubeconfig: kubeconfigFile });
  const ns = await TestNamespace.create(client, 'chaos');
  try {
    if (without) await deployMutant(without);
    const soak = new Soak();
    const outcome = await new ChaosRun({
      ...(minutes
        ? { count: 0, meanwhile: (signal) => soak.measure(client, ns, minutes, signal) }
        : { count, upgrades: !without }),
      kinds: own ? ownFaults : faults,
      seed,
      client,
      ns,
      log: report,
      signal: interruption.signal,
    }).play();
    if (outcome.failures.length > 0) report(await diagnose(client, ns));
    // A mutant must fail by the referee's verdict, and a short soak is never flat.
    if (minutes && !without) {
      const { table, failures } = soak.verdict();
      console.log(`${table}\n`);
      outcome.failures.push(...failures.map((failure) => `not flat: ${failure}`));
    }
    await mkdir(recordsDir, { recursive: true });
    const record = join(recordsDir, `seed-${seed}-${ns.name}.json`);
    await writeFile(record, JSON.stringify(outcome));
    report(`The run is recorded in ${record}.`);
    if (printVerdict(outcome) && !minutes && !without) await timeHandOvers(client);
  } finally {
    await ns.close();
    if (without) await deploy();
    client.close();
  }
}

/** Says whether all was well. */
function printVerdict(outcome: Outcome): boolean {
  const failures = [...outcome.failures, ...judge(outcome.trace)];
  const verdict = failures.map((failure) => `FAILED ${failure}`).join('\n') || 'No promise was broken.';
  console.log(`${summarize(outcome)}\n\n${verdict}`);
  if (failures.length > 0) process.exitCode = 1;
  return failures.length === 0;
}

async function timeHandOvers(client: KubeClient): Promise<void> {
  const seconds: string[] = [];
  while (seconds.length < HAND_OVERS) seconds.push((await timeHandOver(client)).toFixed(2));
  await findLeader(client);
  console.log(`Clean hand-overs of leadership took ${seconds.join(', ')} s.`);
}

async function main(flags: Flags): Promise<void> {
  if (flags.judge) {
    printVerdict(JSON.parse(await readFile(resolve(process.env.INIT_CWD ?? '', flags.judge), 'utf8')) as Outcome);
    return;
  }
  if (!isInsideCluster()) await buildLastRelease();
  await insideCluster(() => run(flags), { nodes: 3, kubernetes: flags.kubernetes });
}

await new Command('npm run chaos --')
  .description('Rolls changes through workloads on three nodes while faults are injected, and judges the promises.')
  .option('--faults <count>', 'about three seconds each', between(1, 2000), 200)
  .option('--seed <number>', 'decides the faults and the changes', between(0, 2 ** 24), 1)
  .option('--own', 'strike only our own components')
  .addOption(
    new Option('--soak <minutes>', 'no faults: see that memory, open files and objects stay flat')
      .argParser(between(2, 180))
      .conflicts(['faults', 'own']),
  )
  .addOption(new Option('--without <rule>', 'run a controller that lacks a safety rule').choices(Object.keys(mutants)))
  .addOption(kubernetesOption())
  .option('--judge <file>', 'judge a recorded run again')
  .action(main)
  .parseAsync()
  .catch(exitWith);
