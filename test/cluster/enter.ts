import { existsSync, readFileSync } from 'node:fs';
import { constants } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';
import { cacheDir, kubeconfigFile, lockFile, pidsFile, runtimeDir } from './layout.ts';
import { toolPath } from './tools/path.ts';

export interface Pids {
  keeper: number;
  /** A process whose children are born in the cluster's namespaces. */
  namespaces: number;
}

/** Keeps kubectl and Helm away from the user's own files, and everything away from the user's proxy. */
export const clusterEnv = {
  PATH: toolPath,
  CONFIGMAPSET_CACHE: cacheDir,
  KUBECONFIG: kubeconfigFile,
  KUBECACHEDIR: join(runtimeDir, 'kubectl'),
  HELM_CACHE_HOME: join(runtimeDir, 'helm'),
  HELM_CONFIG_HOME: join(runtimeDir, 'helm'),
  HELM_DATA_HOME: join(runtimeDir, 'helm'),
  ETCDCTL_API: '3',
  CONTAINERD_NAMESPACE: 'k8s.io',
  NO_PROXY: '*',
  no_proxy: '*',
};

export function isInsideCluster(): boolean {
  return existsSync(runtimeDir);
}

/** Goes by the keeper's lock, which the kernel releases, and not by a file that a killed run could leave. */
export async function isClusterUp(): Promise<boolean> {
  if (isInsideCluster()) return true;
  if (!existsSync(lockFile)) return false;
  return (await execa({ reject: false })`flock --shared --nonblock ${lockFile} true`).exitCode === 1;
}

export function readPids(): Pids | undefined {
  return existsSync(pidsFile) ? (JSON.parse(readFileSync(pidsFile, 'utf8')) as Pids) : undefined;
}

/** Runs a command with the cluster's network, files and programs, on our standard streams. Gives its exit code. */
export async function runInCluster(command: readonly string[], cwd = process.cwd()): Promise<number> {
  const [program = '', ...args] = [...(await entrance()), 'env', `--chdir=${cwd}`, '--', ...command];
  const result = await execa(program, args, { env: clusterEnv, stdio: 'inherit', reject: false });
  return result.signal ? 128 + constants.signals[result.signal] : (result.exitCode ?? 1);
}

async function entrance(): Promise<string[]> {
  if (isInsideCluster()) return [];
  const pid = (await isClusterUp()) ? readPids()?.namespaces : undefined;
  if (!pid) throw new Error('No cluster is up. Start one with: npm run cluster -- up');
  // nsenter forks and passes on no signal, so each side of it is told to end with its parent.
  const endWithParent = ['setpriv', '--pdeathsig', 'TERM'];
  const namespaces = ['--net', '--mount', '--uts', '--ipc', `--pid=/proc/${pid}/ns/pid_for_children`];
  return [...endWithParent, 'nsenter', `--target=${pid}`, ...namespaces, '--', ...endWithParent];
}
