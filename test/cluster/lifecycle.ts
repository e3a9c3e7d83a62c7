import { mkdir, rm } from 'node:fs/promises';
import { constants } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';
import { removeCgroups } from './cgroups.ts';
import { deploy } from './deploy.ts';
import { clusterEnv, isClusterUp, isInsideCluster, readPids, runInCluster } from './enter.ts';
import { eventually } from './eventually.ts';
import { cacheDir, lockFile, logsDir, pidsFile } from './layout.ts';
import { report, step } from './progress.ts';
import { findObstacle } from './requirements.ts';
import { defaultShape, describeShape, readShape, type Shape } from './shape.ts';
import { fetchKubernetes, fetchKubernetesTools, fetchServers } from './tools/conda.ts';
import { fetchNodeTools } from './tools/debian.ts';

const alreadyUp =
  'A cluster is already running. Update it with `npm run cluster -- deploy`, or end it with `npm run cluster -- down`.';
const lockTaken = 75;
const interruptions = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** A cluster that ends with this process. Call one of the two. */
export interface Cluster {
  /** Lets it outlive this process. */
  keep(): Promise<void>;
  stop(): Promise<void>;
}

/** Boots the throwaway cluster and, unless `bare`, deploys ConfigMapSet to it. A failure leaves nothing running. */
export async function startCluster({
  bare = false,
  nodes = defaultShape.nodes,
  kubernetes = defaultShape.kubernetes,
}: Partial<Shape> & { bare?: boolean } = {}): Promise<Cluster> {
  const obstacle = await findObstacle();
  if (obstacle) throw new Error(obstacle);
  if (await isClusterUp()) throw new Error(alreadyUp);
  await fetchKubernetesTools();
  await fetchKubernetes(kubernetes);
  await fetchServers();
  await fetchNodeTools();

  const shape = { nodes, kubernetes };
  const cluster = await startKeeper(shape);
  try {
    await step(`Booting ${describeShape(shape)}`, async () => {
      const exitCode = await runInCluster([process.execPath, join(import.meta.dirname, 'boot.ts')]);
      if (exitCode !== 0) throw new Error(`The cluster did not boot. Its logs are in ${logsDir}.`);
    });
    if (!bare) await deploy();
    return cluster;
  } catch (error) {
    await cluster.stop();
    throw error;
  }
}

/** Boots a bare cluster, unless one is up. That one must be of the shape, as far as that is given. */
export async function provideCluster(shape: Partial<Shape>): Promise<Cluster | undefined> {
  const mismatch = await findMismatch(shape);
  if (mismatch) throw new Error(mismatch);
  return (await isClusterUp()) ? undefined : startCluster({ ...shape, bare: true });
}

/** Says why the cluster that is up will not do. */
export async function findMismatch({ nodes, kubernetes }: Partial<Shape>): Promise<string | undefined> {
  if (!(await isClusterUp())) return undefined;
  const present = readShape();
  const [has, needs] = [present, { nodes: nodes ?? present.nodes, kubernetes: kubernetes ?? present.kubernetes }].map(
    describeShape,
  );
  return has === needs
    ? undefined
    : `This needs ${needs}, and the cluster that is up has ${has}. End it with: npm run cluster -- down`;
}

/** Ends the cluster, whoever started it, and removes what a killed one left. Says whether one was up. */
export async function stopCluster(): Promise<boolean> {
  if (isInsideCluster()) throw new Error('The cluster cannot be ended from inside. Leave `cluster run` first.');
  const wasUp = await isClusterUp();
  await eventually(
    async () => {
      if (!(await isClusterUp())) return;
      const pids = readPids();
      if (pids) process.kill(pids.keeper, 'SIGTERM');
      throw new Error(`The cluster has not ended: a process still holds ${lockFile}.`);
    },
    { intervalMs: 50 },
  );
  await removeCgroups();
  await rm(pidsFile, { force: true });
  return wasUp;
}

async function startKeeper(shape: Shape): Promise<Cluster> {
  await mkdir(cacheDir, { recursive: true });
  const script = join(import.meta.dirname, 'keeper.ts');
  const keeper = execa({
    env: clusterEnv,
    cwd: '/',
    detached: true,
    forceKillAfterDelay: false,
    stdio: 'ignore',
    ipc: true,
    reject: false,
  })`flock --no-fork --wait 1 --conflict-exit-code ${lockTaken} ${lockFile} ${process.execPath} ${script} ${JSON.stringify(shape)}`;

  const answer = (await keeper.getOneMessage().catch(() => undefined)) as { error?: string } | undefined;
  if (!answer || answer.error) {
    const { exitCode, message } = await keeper;
    throw new Error(exitCode === lockTaken ? alreadyUp : (answer?.error ?? message));
  }

  // The keeper would clean up without us. Waiting for it means that all is gone when the prompt returns.
  let exiting: Promise<never> | undefined;
  const interrupt = (signal: NodeJS.Signals): void => {
    exiting ??= (async () => {
      report('Interrupted. Taking the cluster down…');
      keeper.kill('SIGTERM');
      await keeper;
      process.exit(128 + constants.signals[signal]);
    })();
  };
  const release = async (): Promise<void> => {
    await exiting;
    for (const signal of interruptions) process.off(signal, interrupt);
  };
  for (const signal of interruptions) process.on(signal, interrupt);

  return {
    async keep() {
      await release();
      await keeper.sendMessage('keep');
      keeper.nodeChildProcess.unref();
    },
    async stop() {
      keeper.kill('SIGTERM');
      await keeper;
      await removeCgroups();
      await release();
    },
  };
}
