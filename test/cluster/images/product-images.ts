import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { execa } from 'execa';
import { isInsideCluster } from '../enter.ts';
import { fingerprint, repositoryRoot } from '../layout.ts';
import { baseImages } from './base-images.ts';
import { clusterBuilder, findMachineBuilder } from './builders.ts';

type App = 'agent' | 'controller';

export interface Image {
  repository: string;
  tag: string;
}

export interface ProductImages extends Record<App, Image> {
  registry: string;
}

/** What each Dockerfile reads, besides the bundle. */
const inputs: Record<App, string[]> = { agent: ['Dockerfile', 'configmapset-agent.sh'], controller: ['Dockerfile'] };

/** Bundles the working tree's agent and controller, builds their Dockerfiles and pushes the images to `registry`. */
export async function buildImages(registry: string): Promise<ProductImages> {
  await bundleApps(repositoryRoot);
  return buildBundledImages(registry, repositoryRoot, 'dev');
}

/** Bundles the agent and the controller of the source tree at `root`, with that tree's own script. */
export async function bundleApps(root: string): Promise<void> {
  const script = join(root, 'scripts/bundle.ts');
  await Promise.all(
    Object.keys(inputs).map((app) => execa(process.execPath, [script], { cwd: join(root, 'apps', app) })),
  );
}

/**
 * Builds and pushes the images of a source tree that has its bundles. A tag names the content, so an upgrade of the
 * chart rolls only what has changed. `tagPrefix` also keeps YAML from reading a tag as a number.
 */
export async function buildBundledImages(registry: string, root: string, tagPrefix: string): Promise<ProductImages> {
  const inside = isInsideCluster();
  const builder = inside ? clusterBuilder : await findMachineBuilder();
  const baseImage = inside ? baseImages.node : undefined;

  async function build(app: App): Promise<Image> {
    const folder = join(root, 'apps', app);
    const bundle = (await readdir(join(folder, 'dist'))).toSorted().map((name) => join('dist', name));
    const contents = await Promise.all([...inputs[app], ...bundle].map((file) => readFile(join(folder, file))));
    const repository = `configmapset-${app}`;
    const tag = `${tagPrefix}-${fingerprint(baseImage ?? '', ...bundle, ...contents)}`;
    const dockerfile = join(folder, 'Dockerfile');
    await builder({ image: `${registry}/${repository}:${tag}`, dockerfile, context: root, baseImage });
    return { repository, tag };
  }

  const [agent, controller] = await Promise.all([build('agent'), build('controller')]);
  return { registry, agent, controller };
}
