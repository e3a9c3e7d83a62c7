import { existsSync, statSync } from 'node:fs';
import { mkdir, mkdtemp, readdir, rename, rm } from 'node:fs/promises';
import { delimiter, dirname, join } from 'node:path';
import { cacheDir, fingerprint, runtimeDir } from '../layout.ts';
import { defaultShape, kubernetesPatches, type KubernetesVersion } from '../shape.ts';

export function kubernetesPackages(version: KubernetesVersion): string[] {
  return ['server', 'client'].map((part) => `kubernetes-${part}=${kubernetesPatches[version]}`);
}

export const condaPackages = [...kubernetesPackages(defaultShape.kubernetes), 'kubernetes-helm', 'etcd'];
/** Argo CD embeds Lua 5.1. actionlint hands scripts to shellcheck. */
export const checkerPackages = ['actionlint=1.7', 'lua=5.1', 'shellcheck=0.11'];
/** Debian's Caddy is too old to reload on a signal. Later packages of Traefik are nearly three times the size. */
export const serverPackages = ['caddy=2.11', 'coredns=1.8', 'traefik=3.0'];
export const debianPackages = [
  'buildah',
  'busybox-static',
  'containerd',
  'containernetworking-plugins',
  'docker-registry',
  'haproxy',
  'iproute2',
  'mosquitto',
  'mosquitto-clients',
  'nftables',
  'nginx',
  'pgbouncer',
  'postgresql',
  'prometheus',
  'prometheus-alertmanager',
  'redis-server',
  'runc',
  'tini',
];

export const condaDir = join(cacheDir, `conda-${fingerprint(...condaPackages)}`);
export const checkerDir = join(cacheDir, `conda-${fingerprint(...checkerPackages)}`);
export const serverDir = join(cacheDir, `conda-${fingerprint(...serverPackages)}`);
export const debianDir = join(cacheDir, `debian-${fingerprint(...debianPackages)}`);

export function kubernetesDir(version: KubernetesVersion): string {
  if (version === defaultShape.kubernetes) return condaDir;
  return join(cacheDir, `conda-${fingerprint(...kubernetesPackages(version))}`);
}

/** Inside a cluster, a link to the programs of its version of Kubernetes. */
export const kubernetesLink = join(runtimeDir, 'bin');

/** A PATH with the fetched programs and this Node before the machine's own. */
export const toolPath = [
  ...new Set([
    kubernetesLink,
    join(condaDir, 'bin'),
    join(serverDir, 'bin'),
    join(debianDir, 'bin'),
    dirname(process.execPath),
    ...(process.env.PATH ?? '').split(delimiter),
    '/usr/sbin',
    '/sbin',
    // Last, since Lua brings a `tput` and a `clear` along.
    join(checkerDir, 'bin'),
  ]),
].join(delimiter);

export function findProgram(name: string): string | undefined {
  return toolPath
    .split(delimiter)
    .map((folder) => join(folder, name))
    .find((file) => existsSync(file));
}

export function missingPrograms(names: readonly string[]): string[] {
  return names.filter((name) => !findProgram(name));
}

const scratchPrefix = 'fetching-';

/** Makes `folder` appear whole or not at all, even if the fetch is interrupted or another process makes it too. */
export async function fillOnce(folder: string, fill: (draft: string, scratch: string) => Promise<void>): Promise<void> {
  await mkdir(cacheDir, { recursive: true });
  await removeAbandonedFetches();
  const scratch = await mkdtemp(join(cacheDir, scratchPrefix));
  try {
    const draft = join(scratch, 'draft');
    await fill(draft, scratch);
    await rename(draft, folder).catch((error: unknown) => {
      if (!existsSync(folder)) throw error;
    });
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}

async function removeAbandonedFetches(): Promise<void> {
  const anHourAgo = Date.now() - 3_600_000;
  for (const name of await readdir(cacheDir)) {
    const changed = statSync(join(cacheDir, name), { throwIfNoEntry: false })?.mtimeMs ?? Infinity;
    if (name.startsWith(scratchPrefix) && changed < anHourAgo) await rm(join(cacheDir, name), { recursive: true });
  }
}
