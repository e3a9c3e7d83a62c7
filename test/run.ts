// `npm test`: the four tiers, or one of them.
import { randomUUID } from 'node:crypto';
import { glob, readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { styleText } from 'node:util';
import { Argument, Command } from 'commander';
import { execa } from 'execa';
import { auditedRequests } from './cluster/audit.ts';
import { deploy, findObstacle, isClusterUp, repositoryRoot, runInCluster } from './cluster/index.ts';
import { buildLastRelease } from './cluster/last-release.ts';
import { cacheDir } from './cluster/layout.ts';
import { findMismatch, provideCluster } from './cluster/lifecycle.ts';
import { exitWith, report } from './cluster/progress.ts';
import {
  kubernetesOption,
  type KubernetesVersion,
  kubernetesVersions,
  OLDEST_KUBERNETES,
  type Shape,
} from './cluster/shape.ts';
import { apiServerPrograms, fetchCheckers, fetchKubernetesTools } from './cluster/tools/conda.ts';
import { compareRights, controllerRights } from './support/rights.ts';

type Outcome = 'passed' | 'FAILED' | 'NOT RUN';

interface Flags {
  deploy: boolean;
  kubernetes?: KubernetesVersion | 'all';
}

interface Options {
  deploy: boolean;
  kubernetes?: KubernetesVersion;
  /** A cluster that is up suits only one tier, and the other is then left out. */
  isOneOfAll: boolean;
  /** Called when only the disruptive tests are left, which run one at a time and mostly wait. */
  onQuiet?: () => void;
}

const tiers = { unit, integration, e2e, nodes } satisfies Record<
  string,
  (args: string[], options: Options) => Promise<Outcome>
>;
type Tier = keyof typeof tiers;

const vitest = [process.execPath, join(repositoryRoot, 'node_modules/vitest/vitest.mjs'), 'run'];

async function unit(args: string[]): Promise<Outcome> {
  const turbo = ['turbo', 'run', 'test', '--continue', '--concurrency=2', '--output-logs=new-only'];
  if (args.length === 0) return runHere(turbo, repositoryRoot);
  // Every package gets the same filter, and most hold nothing that it matches. So each reports what it ran.
  const results = `node_modules/.cache/tests-${randomUUID()}.json`;
  const reporting = ['--passWithNoTests', '--reporter=default', '--reporter=json', `--outputFile.json=${results}`];
  const outcome = await runHere([...turbo, '--', ...reporting, ...args], repositoryRoot);
  let passed = 0;
  for await (const file of glob(join(repositoryRoot, '{apps,packages,scripts}/*', results))) {
    passed += (JSON.parse(await readFile(file, 'utf8')) as { numPassedTests: number }).numPassedTests;
    await rm(file);
  }
  if (outcome === 'passed' && passed === 0) throw new Error(`No unit test matches ${args.join(' ')}`);
  return outcome;
}

async function integration(args: string[]): Promise<Outcome> {
  await fetchKubernetesTools(apiServerPrograms);
  return runHere([...vitest, '--project=integration', ...args], import.meta.dirname);
}

function e2e(args: string[], options: Options): Promise<Outcome> {
  return onCluster({ nodes: 1, kubernetes: options.kubernetes }, options, async () => {
    const startedAt = new Date();
    const passed = [await (options.onQuiet ? passes(['e2e'], args) : passes(['e2e', 'disruptive'], args))];
    options.onQuiet?.();
    if (options.onQuiet) passed.push(await passes(['disruptive'], args));
    if (passed.includes(false)) return 'FAILED';
    return args.length === 0 ? auditRights(startedAt) : 'passed';
  });
}

/** It is also the part that runs on the oldest Kubernetes. */
async function nodes(args: string[], options: Options): Promise<Outcome> {
  const kubernetes = options.kubernetes ?? ((await isClusterUp()) ? undefined : OLDEST_KUBERNETES);
  // The chaos run needs both cores, which the other tiers leave no time for.
  const filter = options.isOneOfAll ? ['lost-node', 'control-plane'] : args;
  return onCluster({ nodes: 3, kubernetes }, options, async () =>
    (await passes(['nodes'], filter)) ? 'passed' : 'FAILED',
  );
}

async function onCluster(shape: Partial<Shape>, options: Options, test: () => Promise<Outcome>): Promise<Outcome> {
  const obstacle = (await findObstacle()) ?? (options.isOneOfAll ? await findMismatch(shape) : undefined);
  if (obstacle) {
    const rule = '!'.repeat(80);
    const warning = `${rule}\nTHESE TESTS CANNOT RUN HERE.\n${obstacle}\n${rule}`;
    report(styleText(['bold', 'red'], warning, { stream: process.stderr }));
    return ['true', '1'].includes(process.env.CI ?? '') ? 'FAILED' : 'NOT RUN';
  }
  // The tests run inside the cluster, which has no way out.
  await Promise.all([buildLastRelease(), fetchCheckers()]);
  const ownCluster = await provideCluster(shape);
  try {
    if (options.deploy) await deploy();
    return await test();
  } finally {
    await ownCluster?.stop();
  }
}

async function passes(projects: string[], args: string[]): Promise<boolean> {
  const command = [...vitest, ...projects.map((project) => `--project=${project}`), ...args];
  return (await runInCluster(command, import.meta.dirname)) === 0;
}

/** Only a complete run reaches every right. */
async function auditRights(since: Date): Promise<Outcome> {
  const rights = await controllerRights();
  const findings = compareRights(rights, await auditedRequests(since));
  report(findings.join('\n') || `The controller used each of its ${rights.length} rights, and asked for no other.`);
  return findings.length === 0 ? 'passed' : 'FAILED';
}

async function runHere([program = '', ...args]: string[], cwd: string): Promise<Outcome> {
  const env = { TURBO_TELEMETRY_DISABLED: '1', TURBO_NO_UPDATE_NOTIFIER: '1' };
  const { failed } = await execa(program, args, { cwd, env, preferLocal: true, stdio: 'inherit', reject: false });
  return failed ? 'FAILED' : 'passed';
}

async function runTiers(only: Tier | undefined, args: string[], flags: Flags): Promise<void> {
  if (flags.kubernetes && only !== 'e2e' && only !== 'nodes')
    throw new Error('--kubernetes is for the tiers e2e and nodes. Name one of them.');
  const summary: string[] = [];
  // Paths are given from the repository's root, and vitest runs in a package's folder.
  const vitestArgs = args.map((arg) => (/^(\.\/)?(apps|packages|test)\//.test(arg) ? join(repositoryRoot, arg) : arg));
  const run = async (tier: Tier, options: Partial<Options> = {}): Promise<void> => {
    const title = [tier, options.kubernetes].filter(Boolean).join(' ');
    report(`\n== ${title} ==`);
    const started = performance.now();
    const outcome = await tiers[tier](vitestArgs, { deploy: flags.deploy, isOneOfAll: !only, ...options }).catch(
      (error: unknown): Outcome => {
        report(error instanceof Error ? error.message : String(error));
        return 'FAILED';
      },
    );
    summary.push(`${title.padEnd(12)} ${outcome.padEnd(8)} ${Math.round((performance.now() - started) / 1000)} s`);
    if (outcome === 'FAILED') process.exitCode = 1;
  };
  if (only) {
    for (const kubernetes of flags.kubernetes === 'all' ? kubernetesVersions : [flags.kubernetes])
      await run(only, { kubernetes });
  } else {
    const runOthers = (): Promise<void> => run('integration').then(() => run('unit'));
    let others: Promise<void> | undefined;
    await run('e2e', { onQuiet: () => void (others = runOthers()) });
    await run('nodes');
    await (others ?? runOthers());
  }
  report(`\n${summary.join('\n')}`);
}

// The tests start the plugin and the controller hundreds of times.
process.env.NODE_COMPILE_CACHE ??= join(cacheDir, 'compiled');

await new Command('npm test --')
  .description('Runs the unit tests, those against a real API server, those on real pods, and those on three nodes.')
  .addArgument(new Argument('[tier]', 'run only this one').choices(Object.keys(tiers)))
  .argument('[vitest arguments...]', "such as a file's name, or -t and a test's")
  .option('--no-deploy', 'use the cluster as it is, without building the images and installing the chart')
  .addOption(kubernetesOption().choices([...kubernetesVersions, 'all']))
  .allowUnknownOption()
  .action(runTiers)
  .parseAsync()
  .catch(exitWith);
