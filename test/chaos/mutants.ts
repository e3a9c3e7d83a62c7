// Builds of the controller with one safety rule taken out, which the referee must catch.
import { cp, mkdtemp, readFile, rm, symlink, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { buildBundledImages, bundleApps } from '../cluster/images/product-images.ts';
import { deploy, registry, repositoryRoot } from '../cluster/index.ts';
import { runtimeDir } from '../cluster/layout.ts';

/** A file of the planner, and the edit that takes the rule out. */
export const mutants = {
  canary: ['progress/soak.ts', 'seconds * 1000', '0'],
  rollback: ['pick/pick-pods.ts', 'return needsCurrent ? current : undefined;', 'return undefined;'],
  partition: ['pick/pick-pods.ts', 'queue.places--;', ''],
  maxUnavailable: ['pick/max-unavailable.ts', ', 0) < limit', ', 0) <= limit'],
} as const;

export type Mutant = keyof typeof mutants;

/** Until the next deployment. The working tree is left alone. */
export async function deployMutant(name: Mutant): Promise<void> {
  const [file, from, to] = mutants[name];
  const root = await mkdtemp(join(runtimeDir, 'mutant-'));
  try {
    for (const folder of ['apps', 'packages', 'scripts', 'tsconfig.base.json'])
      await cp(join(repositoryRoot, folder), join(root, folder), { recursive: true, verbatimSymlinks: true });
    await symlink(join(repositoryRoot, 'node_modules'), join(root, 'node_modules'));
    const path = join(root, 'packages/core/src/rollout', file);
    const parts = (await readFile(path, 'utf8')).split(from);
    if (parts.length !== 2) throw new Error(`${file} has "${from}" ${parts.length - 1} times, and must have it once.`);
    await writeFile(path, parts.join(to));
    await bundleApps(root);
    const { controller } = await buildBundledImages(registry, root, 'mutant');
    await deploy([`controller.image.tag=${controller.tag}`]);
  } finally {
    await rm(root, { recursive: true, force: true });
  }
}
