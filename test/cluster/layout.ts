import { createHash } from 'node:crypto';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';

export const repositoryRoot = resolve(import.meta.dirname, '../..');

/** Holds all that is fetched or built once, and may be deleted whenever no cluster is up. */
export const cacheDir = resolve(
  process.env.CONFIGMAPSET_CACHE || join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'configmapset'),
);

export const lockFile = join(cacheDir, 'cluster.lock');
export const pidsFile = join(cacheDir, 'cluster.json');
/** One file to a component. They stay until the next boot, to explain a failure. */
export const logsDir = join(cacheDir, 'logs');

/** In memory, and visible only inside the cluster. */
export const runtimeDir = '/run/configmapset-cluster';
export const kubeconfigFile = join(runtimeDir, 'kubeconfig');

/** Like `runtimeDir`, but each machine sees its own, which a reboot empties. */
export const machineDir = '/run/configmapset-machine';

export const hostName = 'node';
/** Pods reach a server that a test runs at this address. */
export const nodeIp = '10.244.0.1';
export const podCidr = '10.244.0.0/16';
export const dnsIp = '10.96.0.10';
export const registry = 'localhost:5000';

/** A short name for some content. */
export function fingerprint(...parts: (string | Buffer)[]): string {
  const hash = createHash('sha256');
  for (const part of parts) hash.update(`${part.length}:`).update(part);
  return hash.digest('hex').slice(0, 12);
}
