import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { step } from '../progress.ts';
import { defaultShape, type KubernetesVersion } from '../shape.ts';
import {
  checkerDir,
  checkerPackages,
  condaDir,
  condaPackages,
  fillOnce,
  findProgram,
  kubernetesDir,
  kubernetesPackages,
  missingPrograms,
  serverDir,
  serverPackages,
} from './path.ts';

export const apiServerPrograms = ['etcd', 'helm', 'kube-apiserver', 'kubectl'];
const allPrograms = [
  ...apiServerPrograms,
  'etcdctl',
  'kube-controller-manager',
  'kube-proxy',
  'kube-scheduler',
  'kubelet',
];

/** Fetches Kubernetes, etcd and Helm from conda-forge, unless the programs needed are cached or on PATH. */
export function fetchKubernetesTools(needed: readonly string[] = allPrograms): Promise<void> {
  return fetchFromConda(missingPrograms(needed), 'Kubernetes, etcd and Helm', condaPackages, condaDir);
}

/** Fetches a version other than the default, which `fetchKubernetesTools` brings. What is on PATH does not count. */
export async function fetchKubernetes(version: KubernetesVersion): Promise<void> {
  const folder = kubernetesDir(version);
  if (version === defaultShape.kubernetes || existsSync(folder)) return;
  await fetchFromConda([`Kubernetes ${version}`], `Kubernetes ${version}`, kubernetesPackages(version), folder);
}

/** Fetches what checks the workflows and runs Argo CD's health check, in the same way. */
export function fetchCheckers(): Promise<void> {
  const missing = missingPrograms(['actionlint', 'lua', 'shellcheck']);
  return fetchFromConda(missing, 'actionlint and Lua', checkerPackages, checkerDir);
}

/** Fetches the test apps that do not come from Debian, in the same way. */
export function fetchServers(): Promise<void> {
  const missing = missingPrograms(['caddy', 'coredns', 'traefik']);
  return fetchFromConda(missing, 'Caddy, CoreDNS and Traefik', serverPackages, serverDir);
}

async function fetchFromConda(
  missing: readonly string[],
  title: string,
  packages: string[],
  folder: string,
): Promise<void> {
  if (missing.length === 0) return;
  const conda = ['micromamba', 'mamba', 'conda'].map(findProgram).find(Boolean);
  if (!conda) {
    throw new Error(
      `Cannot find ${missing.join(', ')}. Put them on PATH, or install micromamba, mamba or conda to have them fetched.`,
    );
  }
  await step(`Fetching ${title} into ${folder}`, () =>
    fillOnce(folder, async (draft, scratch) => {
      const env = { CONDA_PKGS_DIRS: join(scratch, 'packages') };
      const channel = ['--override-channels', '--channel', 'conda-forge'];
      await execa({ env })`${conda} create --yes --quiet --prefix ${draft} ${channel} ${packages}`;
    }),
  );
}
