import { existsSync, globSync } from 'node:fs';
import { mkdir, readdir, symlink, writeFile } from 'node:fs/promises';
import { machine } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';
import { step } from '../progress.ts';
import { debianDir, debianPackages, fillOnce, findProgram, missingPrograms } from './path.ts';

const programs = [
  'amtool',
  'buildah',
  'busybox',
  'containerd',
  'containerd-shim-runc-v2',
  'ctr',
  'docker-registry',
  'haproxy',
  'ip',
  'mosquitto',
  'mosquitto_pub',
  'mosquitto_sub',
  'nft',
  'nginx',
  'pgbouncer',
  'postgres',
  'prometheus',
  'prometheus-alertmanager',
  'promtool',
  'redis-cli',
  'redis-server',
  'runc',
  'tini-static',
];
/** Debian 12 has it in `prometheus`. Later distributions have a package of this name. */
const SPLIT_PACKAGE = 'promtool';
/** These need libraries that a bare machine lacks. */
const wrapped = new Set(['buildah', 'ip', 'nft']);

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
  await step(`Fetching containerd, buildah and the test apps into ${debianDir}`, () =>
    fillOnce(debianDir, async (draft, scratch) => {
      await unpack(await download(scratch), join(draft, 'root'));
      await exposePrograms(draft);
    }),
  );
}

/** Runs apt on lists of its own and an empty package database, so the machine's state neither matters nor changes. */
export async function download(scratch: string): Promise<string[]> {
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
  async function apt(...args: string[]): Promise<string> {
    const { failed, stdout, stderr } = await execa({ reject: false, cwd: archives })`apt-get -c ${config} -qq ${args}`;
    if (failed) throw new Error(`apt could not fetch the node's programs:\n${update.stderr}\n${stderr}`);
    return stdout;
  }
  const { stdout: known } = await execa`apt-cache -c ${config} pkgnames ${SPLIT_PACKAGE}`;
  const packages = [...debianPackages, ...known.split('\n').filter((name) => name === SPLIT_PACKAGE)];
  const plan = await apt('install', '--simulate', '--no-install-recommends', ...packages);
  await apt('download', ...(plan.match(/(?<=^Inst )\S+/gm) ?? []).filter(isWanted));
  return (await readdir(archives)).filter((file) => file.endsWith('.deb')).map((file) => join(archives, file));
}

/**
 * The C library stays the machine's, since it must match the machine's loader. LLVM and Z3 are large, and serve only
 * PostgreSQL's JIT.
 */
function isWanted(name: string): boolean {
  return (
    [...debianPackages, SPLIT_PACKAGE, 'nginx-common', 'redis-tools'].includes(name) ||
    /^postgresql-(client-)?\d+$/.test(name) ||
    /^(zlib|lib(?!c6$|perl|js-|pam|llvm|z3))/.test(name)
  );
}

async function unpack(archives: string[], root: string): Promise<void> {
  await mkdir(root, { recursive: true });
  await Promise.all(archives.map((archive) => execa`dpkg-deb --extract ${archive} ${root}`));
}

async function exposePrograms(draft: string): Promise<void> {
  await mkdir(join(draft, 'bin'));
  for (const name of programs) {
    const [file] = ['usr/bin', 'usr/sbin', 'bin', 'sbin', 'usr/lib/postgresql/*/bin'].flatMap((folder) =>
      globSync(join('root', folder, name), { cwd: draft }),
    );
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
