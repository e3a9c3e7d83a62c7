// `npm run chaos`. Outside the throwaway cluster it boots one, and calls itself inside.
import { KubeClient } from '@configmapset/kube';
import { Command, InvalidArgumentError } from 'commander';
import { kubeconfigFile } from '../cluster/index.ts';
import { insideCluster } from '../cluster/inside.ts';
import { exitWith, report } from '../cluster/progress.ts';
import { diagnose } from '../support/diagnosis.ts';
import { TestNamespace } from '../support/namespace.ts';
import { findLeader, timeHandOver } from './faults/controller.ts';
import { ChaosRun } from './run.ts';
import type { Size } from './schedule.ts';
import { summarize } from './summary.ts';

const HAND_OVERS = 5;

async function run(size: Size): Promise<void> {
  // A fault must be undone, or the cluster would be left with a frozen leader or a black hole.
  const interruption = new AbortController();
  for (const name of ['SIGINT', 'SIGTERM']) process.on(name, () => interruption.abort(new Error('Interrupted.')));
  const log = (message: string): void => report(`${new Date().toISOString().slice(11, 23)} ${message}`);
  const client = KubeClient.load({ kubeconfig: kubeconfigFile });
  const ns = await TestNamespace.create(client, 'chaos');
  try {
    const outcome = await new ChaosRun({ ...size, client, ns, log, signal: interruption.signal }).play();
    const handOvers: number[] = [];
    if (outcome.failures.length > 0) {
      report(await diagnose(client, ns));
      process.exitCode = 1;
    } else {
      while (handOvers.length < HAND_OVERS) handOvers.push(await timeHandOver(client));
      await findLeader(client);
    }
    console.log(`Seed ${size.seed}, ${size.pods} pods.\n\n${summarize(outcome, handOvers)}`);
  } finally {
    await ns.close();
    client.close();
  }
}

function between(least: number, most: number): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(`It must be a whole number from ${least} to ${most}.`);
  };
}

await new Command('npm run chaos --')
  .description('Rolls changes through real pods while faults are injected, and checks the promises all the while.')
  .option('--faults <count>', 'about four seconds each', between(1, 1000), 200)
  .option('--pods <count>', 'the number of pods', between(4, 40), 20)
  .option('--seed <number>', 'decides the faults and the changes', between(0, 2 ** 30), 1)
  .action((size: Size) => insideCluster(() => run(size)))
  .parseAsync()
  .catch(exitWith);
