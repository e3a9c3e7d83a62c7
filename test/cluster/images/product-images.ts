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

/**
 * Bundles the agent and the controller, builds their Dockerfiles and pushes the images to `registry`.
 * A tag names the content, so an upgrade of the chart rolls only what has changed.
 */
export async function buildImages(registry: string): Promise<ProductImages> {
  const inside = isInsideCluster();
  const builder = inside ? clusterBuilder : await findMachineBuilder();
  const baseImage = inside ? baseImages.node : undefined;

  async function build(app: App): Promise<Image> {
    const folder = join(repositoryRoot, 'apps', app);
    await execa({ cwd: folder })`${process.execPath} ${join(repositoryRoot, 'scripts/bundle.ts')}`;
    const bundle = (await readdir(join(folder, 'dist'))).toSorted().map((name) => join('dist', name));
    const contents = await Promise.all([...inputs[app], ...bundle].map((file) => readFile(join(folder, file))));
    const repository = `configmapset-${app}`;
    // The prefix keeps YAML from reading a tag as a number.
    const tag = `dev-${fingerprint(baseImage ?? '', ...bundle, ...contents)}`;
    const dockerfile = join(folder, 'Dockerfile');
    await builder({ image: `${registry}/${repository}:${tag}`, dockerfile, context: repositoryRoot, baseImage });
    return { repository, tag };
  }

  const [agent, controller] = await Promise.all([build('agent'), build('controller')]);
  return { registry, agent, controller };
}
