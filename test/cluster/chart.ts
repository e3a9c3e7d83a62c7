import { join } from 'node:path';
import { execa } from 'execa';
import type { ProductImages } from './images/product-images.ts';
import { repositoryRoot } from './layout.ts';
import { fetchKubernetesTools } from './tools/conda.ts';
import { toolPath } from './tools/path.ts';

export const release = { name: 'configmapset', namespace: 'configmapset-system' };
export const chartDir = join(repositoryRoot, 'charts/configmapset');

export interface Installation {
  /** The path of the cluster's kubeconfig. */
  kubeconfig: string;
  images: ProductImages;
  /** The chart's folder. Default: the working tree's. */
  chart?: string;
  /** Further values, as for Helm's `--set`. */
  settings?: readonly string[];
}

/** Installs or upgrades the release, and waits until it is ready. Values of an earlier installation are dropped. */
export async function installChart({
  kubeconfig,
  images,
  chart = chartDir,
  settings = [],
}: Installation): Promise<void> {
  await fetchKubernetesTools(['helm', 'kubectl']);
  const values = {
    image: { registry: images.registry },
    agent: { image: images.agent },
    controller: { image: images.controller },
  };
  const run = execa({ env: { PATH: toolPath }, reject: false, all: true });
  const target = [`--kubeconfig=${kubeconfig}`, `--namespace=${release.namespace}`];
  const options = ['--install', '--create-namespace', '--wait', '--timeout=2m', '--history-max=3', '--values=-'];
  const helm = await run(
    'helm',
    ['upgrade', release.name, chart, ...target, ...options, ...settings.map((setting) => `--set=${setting}`)],
    { input: JSON.stringify(values) },
  );
  if (!helm.failed) return;
  const pods = await run`kubectl ${target} get pods`;
  const logs =
    await run`kubectl ${target} logs --selector=app.kubernetes.io/instance=${release.name} --prefix --tail=15`;
  throw new Error(`Helm could not install ${chart}:\n${helm.all}\n${pods.all}\n${logs.all}`);
}
