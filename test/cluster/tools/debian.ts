import { existsSync } from 'node:fs';
import { mkdir, readdir, symlink, writeFile } from 'node:fs/promises';
import { machine } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';
import { step } from '../progress.ts';
import { debianDir, debianPackages, fillOnce, findProgram, missingPrograms } from './path.ts';

const programs = [
  'buildah',
  'busybox',
  'containerd',
  'containerd-shim-runc-v2',
  'ctr',
  'docker-registry',
  'nft',
  'nginx',
  'prometheus',
  'promtool',
  'runc',
  'tini-static',
];
/** These need libraries that a bare machine lacks. */
const wrapped = new Set(['buildah', 'nft']);

/** Where the packages' files lie, as they would under `/`. */
export const unpackedRoot = join(debianDir, 'root');
export const libraryPath = ['usr/lib', 'lib'].map((lib) => join(unpackedRoot, lib, `${machine()}-linux-gnu`)).join(':');

export function findCniPlugins(): string | undefined {
  return [join(unpackedRoot, 'usr/lib/cni'), '/opt/cni/bin', '/usr/lib/cni', '/usr/libexec/cni'].find((folder) =>
    existsSync(join(folder, 'bridge')),
  );
}

/**
 * Fetches the container runtime and the test apps with apt, unless they are cached or on PATH.
 * Nothing is installed: the containerd package would replace the one that a user's Docker runs on.
 */
export async function fetchNodeTools(): Promise<void> {
  const missing = [...missingPrograms(programs), ...(findCniPlugins() ? [] : ['the CNI plugins (in /opt/cni/bin)'])];
  if (missing.length === 0) return;
  if (!findProgram('apt-get')) {
    throw new Error(`Cannot find ${missing.join(', ')}, and there is no apt-get to fetch them. Put them on PATH.`);
  }
  await step(`Fetching containerd, buildah, nginx and Prometheus into ${debianDir}`, () =>
    fillOnce(debianDir, async (draft, scratch) => {
      await unpack(await download(scratch), join(draft, 'root'));
      await exposePrograms(draft);
    }),
  );
}

/** Runs apt on lists of its own and an empty package database, so the machine's state neither matters nor changes. */
async function download(scratch: string): Promise<string[]> {
  const archives = join(scratch, 'archives');
  await mkdir(join(scratch, 'lists/partial'), { recursive: true });
  await mkdir(join(archives, 'partial'), { recursive: true });
  await writeFile(join(scratch, 'status'), '');
  // Read after the machine's configuration, whose hooks would tidy or refresh the machine's own caches.
  const config = join(scratch, 'apt.conf');
  await writeFile(
    config,
    `Dir::State "${scratch}"; Dir::State::lists "${scratch}/lists"; Dir::State::status "${scratch}/status";
Dir::Cache "${scratch}"; Dir::Cache::archives "${archives}";
APT::Sandbox::User "root"; Debug::NoLocking "true"; Acquire::Retries "2"; Acquire::Languages "none";
#clear APT::Update::Pre-Invoke;
#clear APT::Update::Post-Invoke;
#clear APT::Update::Post-Invoke-Success;
`,
  );
  // A broken third-party source fails the update, though the distribution's lists have arrived.
  const update = await execa({ reject: false })`apt-get -c ${config} -qq update`;
  const install = await execa({
    reject: false,
  })`apt-get -c ${config} -qq install --download-only --no-install-recommends ${debianPackages}`;
  if (install.failed) throw new Error(`apt could not fetch the node's programs:\n${update.stderr}\n${install.stderr}`);
  return (await readdir(archives)).filter(isWanted).map((file) => join(archives, file));
}

/** The C library stays the machine's, since it must match the machine's loader. */
function isWanted(archive: string): boolean {
  const [name = ''] = archive.split('_');
  return [...debianPackages, 'nginx-common'].includes(name) || /^(zlib|lib(?!c6$|perl|js-|pam))/.test(name);
}

async function unpack(archives: string[], root: string): Promise<void> {
  await mkdir(root, { recursive: true });
  await Promise.all(archives.map((archive) => execa`dpkg-deb --extract ${archive} ${root}`));
}

async function exposePrograms(draft: string): Promise<void> {
  await mkdir(join(draft, 'bin'));
  for (const name of programs) {
    const file = ['usr/bin', 'usr/sbin', 'bin', 'sbin']
      .map((folder) => join('root', folder, name))
      .find((candidate) => existsSync(join(draft, candidate)));
    if (!file) throw new Error(`This distribution's packages hold no ${name}. Debian 12 is known to work.`);
    const link = join(draft, 'bin', name);
    if (wrapped.has(name)) {
      const script = `#!/bin/sh\nLD_LIBRARY_PATH='${libraryPath}' exec '${join(debianDir, file)}' "$@"\n`;
      await writeFile(link, script, { mode: 0o755 });
    } else {
      await symlink(join('..', file), link);
    }
  }
}
