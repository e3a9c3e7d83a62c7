import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { execa } from 'execa';
import { clusterEnv } from '../enter.ts';
import { registry, runtimeDir } from '../layout.ts';

export interface Build {
  /** With its registry and tag. */
  image: string;
  dockerfile: string;
  context: string;
  /** In place of the Dockerfile's own. */
  baseImage?: string;
}

/** Builds an image and pushes it. */
export type Builder = (build: Build) => Promise<void>;

const policyFile = join(runtimeDir, 'image-policy.json');
const configFile = join(runtimeDir, 'containers.conf');

/** Once for each boot. Left to its defaults, buildah would read and write under the machine's /etc. */
export async function configureClusterBuilder(): Promise<void> {
  await writeFile(policyFile, JSON.stringify({ default: [{ type: 'insecureAcceptAnything' }] }));
  await writeFile(configFile, `[network]\nnetwork_config_dir = "${join(runtimeDir, 'build-networks')}"\n`);
}

/** The throwaway cluster's own buildah. Its registry outlasts a boot, and a tag that it has is not built again. */
export const clusterBuilder: Builder = async (build) => {
  if (await isInRegistry(build.image)) return;
  const options = ['--storage-driver=overlay', `--signature-policy=${policyFile}`, '--tls-verify=false', '--quiet'];
  const run = execa({ env: { ...clusterEnv, TMPDIR: runtimeDir, CONTAINERS_CONF: configFile } });
  await run`buildah build ${options} --isolation=chroot ${buildArguments(build)}`;
  await run`buildah push ${options} ${build.image}`;
};

/** The first of docker, podman and buildah that works on this machine, with the user's own logins. */
export async function findMachineBuilder(): Promise<Builder> {
  for (const program of ['docker', 'podman', 'buildah']) {
    if ((await execa({ reject: false })`${program} info`).failed) continue;
    return async (build) => {
      await execa`${program} build ${buildArguments(build)}`;
      await execa`${program} push ${build.image}`;
    };
  }
  throw new Error('Cannot build the images: none of docker, podman and buildah works here. Install or start one.');
}

function buildArguments({ image, dockerfile, context, baseImage }: Build): string[] {
  return [
    `--tag=${image}`,
    `--file=${dockerfile}`,
    ...(baseImage ? [`--build-arg=BASE_IMAGE=${baseImage}`] : []),
    context,
  ];
}

async function isInRegistry(image: string): Promise<boolean> {
  if (!image.startsWith(`${registry}/`)) return false;
  const [repository, tag] = image.slice(registry.length + 1).split(':');
  const headers = { accept: 'application/vnd.oci.image.manifest.v1+json' };
  return (await fetch(`http://${registry}/v2/${repository}/manifests/${tag}`, { method: 'HEAD', headers })).ok;
}
