// The last release, built from git history: what the upgrade test starts from.
import { existsSync } from 'node:fs';
import { cp, mkdir } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { execa } from 'execa';
import { installChart } from './chart.ts';
import { isInsideCluster } from './enter.ts';
import { buildBundledImages, bundleApps } from './images/product-images.ts';
import { cacheDir, kubeconfigFile, registry, repositoryRoot } from './layout.ts';
import { fillOnce } from './tools/path.ts';

/** The commit of the last release. Move it on after each release. */
export const LAST_RELEASE = 'b61b93412e25532bed7a4a333d6372b06a2f9d6c';

const releaseDir = join(cacheDir, `release-${LAST_RELEASE.slice(0, 12)}`);

/** Installs the last release's images with its own chart and default values. It works only inside the cluster. */
export async function installLastRelease(): Promise<void> {
  const root = await buildLastRelease();
  // With tags of their own, the images differ from the working tree's even where the code does not.
  const images = await buildBundledImages(registry, root, 'release');
  await installChart({ kubeconfig: kubeconfigFile, images, chart: join(root, 'charts/configmapset') });
}

/** Gives a folder with the last release's chart, Dockerfiles and bundles. Only the first call builds them. */
export async function buildLastRelease(): Promise<string> {
  if (existsSync(releaseDir)) return releaseDir;
  await fillOnce(releaseDir, async (draft, scratch) => {
    const source = join(scratch, 'source');
    await extractSource(source);
    await installPackages(source);
    await bundleApps(source);
    await cp(source, draft, { recursive: true, filter: (path) => basename(path) !== 'node_modules' });
  });
  return releaseDir;
}

async function extractSource(folder: string): Promise<void> {
  const git = execa({ cwd: repositoryRoot });
  await git`git cat-file -e ${LAST_RELEASE}^{commit}`.catch((cause: unknown) => {
    const remedy = 'If the clone is shallow, run `git fetch --unshallow`.';
    throw new Error(`Cannot build the last release: git finds no commit ${LAST_RELEASE}. ${remedy}`, { cause });
  });
  await mkdir(folder);
  await git`git archive ${LAST_RELEASE}`.pipe`tar --extract --directory=${folder}`;
}

/** The cluster has no way out. In there, pnpm's store serves for as long as it has the versions that the release used. */
async function installPackages(folder: string): Promise<void> {
  const pnpm = join(repositoryRoot, 'node_modules/.bin/pnpm');
  const network = isInsideCluster() ? '--offline' : '--prefer-offline';
  const run = execa({ cwd: folder, reject: false, all: true });
  const { failed, all } = await run`${pnpm} install --frozen-lockfile --ignore-scripts ${network}`;
  if (!failed) return;
  const remedy = isInsideCluster() ? ' Run `npm run cluster -- build-release` outside the cluster first.' : '';
  throw new Error(`Cannot install the packages of the last release.${remedy}\n${all}`);
}
