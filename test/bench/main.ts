// `npm run bench`. Outside the throwaway cluster it boots one, and calls itself inside.
import { writeFile } from 'node:fs/promises';
import { availableParallelism, cpus, totalmem } from 'node:os';
import { KubeClient } from '@configmapset/kube';
import { Argument, Command } from 'commander';
import { kubeconfigFile } from '../cluster/index.ts';
import { insideCluster } from '../cluster/inside.ts';
import { exitWith, report, step } from '../cluster/progress.ts';
import { TestNamespace } from '../support/namespace.ts';
import { admission } from './admission.ts';
import { manyAdopted } from './adoption.ts';
import { chartOf } from './chart.ts';
import { round, type Result, type Row } from './figures.ts';
import { adoptedRollout, fleet } from './fleet.ts';
import { footprint } from './footprint.ts';
import { latency } from './latency.ts';
import { podStart } from './pod-start.ts';
import { manyPods, manySets } from './scale.ts';
import { withSteal } from './steal.ts';
import { bystanders } from './bystanders.ts';
import { drainedRestart, undrainedRestart } from './restart.ts';
import { preflight } from './preflight.ts';
import { views } from './views.ts';

interface Flags {
  json?: boolean;
  chart?: string;
}

const cases: Record<string, () => Promise<Result>> = {
  latency: onRealPods(latency),
  views: onRealPods(views),
  preflight: onRealPods(preflight),
  fleet: onRealPods(fleet),
  restart: onRealPods(drainedRestart),
  undrained: onRealPods(undrainedRestart),
  rollout: onRealPods(adoptedRollout),
  start: onRealPods(podStart),
  agent: onRealPods(footprint),
  pods: manyPods,
  sets: manySets,
  adoption: manyAdopted,
  admission,
  bystanders,
};

function onRealPods(measure: (ns: TestNamespace, client: KubeClient) => Promise<Result>): () => Promise<Result> {
  return async () => {
    const client = KubeClient.load({ kubeconfig: kubeconfigFile });
    const ns = await TestNamespace.create(client, 'bench');
    try {
      await ns.kubectl(['wait', '--for=create', 'serviceaccount/default']);
      return await measure(ns, client);
    } finally {
      await ns.close();
      // Its pods must be gone before the next case begins.
      await ns.kubectl(['wait', '--for=delete', `namespace/${ns.name}`, '--timeout=2m']);
      client.close();
    }
  };
}

async function run(names: string[], { json, chart }: Flags): Promise<void> {
  const results: Record<string, Result> = {};
  for (const [name, measure] of Object.entries(cases)) {
    if (names.length > 0 && !names.includes(name)) continue;
    results[name] = await step(`Measuring ${name}`, () => withSteal(measure));
    // A whole run is long, and a later case may break it off.
    for (const row of results[name].rows) report(lineOf(row));
  }
  if (chart) await writeFile(chart, chartOf(results));
  const machine = `${availableParallelism()} cores of ${cpus()[0]?.model}, ${Math.round(totalmem() / 2 ** 30)} GiB`;
  if (json) return console.log(JSON.stringify({ machine, results }, undefined, 2));

  console.log(`On ${machine}.\n\n| What | ConfigMapSet | Beside | Target | |\n|---|---|---|---|---|`);
  for (const row of Object.values(results).flatMap(({ rows }) => rows)) console.log(lineOf(row));
  const steals = Object.entries(results).map(([name, { figures }]) => `${name} ${round(figures.stealPercent ?? 0)}%`);
  console.log(`\nCPU time that a hypervisor withheld: ${steals.join(', ')}.`);
}

function lineOf({ what, ours, beside = '', target }: Row): string {
  return `| ${[what, ours, beside, target?.text ?? '', target ? (target.met ? 'met' : 'MISSED') : ''].join(' | ')} |`;
}

await new Command('npm run bench --')
  .description('Measures ConfigMapSet beside the alternatives and the floor. Keep the machine otherwise idle.')
  .addArgument(new Argument('[cases...]', 'only these').choices(Object.keys(cases)))
  .option('--json', 'print JSON instead of a table')
  .option('--chart <file>', 'also draw the cases latency and fleet as SVG')
  .action((names: string[], flags: Flags) => insideCluster(() => run(names, flags)))
  .parseAsync()
  .catch(exitWith);
