import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { baseImages, repositoryRoot } from '../cluster/index.ts';

const standIns: Record<string, string> = {
  busybox: baseImages.busybox,
  nginx: baseImages.nginx,
  'prom/prometheus': baseImages.prometheus,
};

/** The manifests of a folder in examples/, as one text, with the cluster's own images in place of the public ones. */
export async function example(name: string): Promise<string> {
  const folder = join(repositoryRoot, 'examples', name);
  const files = (await readdir(folder)).filter((file) => file.endsWith('.yaml') && file !== 'kustomization.yaml');
  const texts = await Promise.all(files.toSorted().map((file) => readFile(join(folder, file), 'utf8')));
  return texts.join('---\n').replaceAll(/image: (\S+):\S+/g, (_, repository: string) => {
    if (!standIns[repository]) throw new Error(`The cluster has no stand-in for ${repository} of examples/${name}.`);
    return `image: ${standIns[repository]}`;
  });
}
