import { existsSync, mkdirSync, readdirSync, readFileSync, rmdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { eventually } from './eventually.ts';
import { cacheDir, fingerprint } from './layout.ts';
import { clusterNodes, host, type Machine } from './machines.ts';

const mountPoint = '/sys/fs/cgroup';

/** Every pod's cgroup lies under this one, so that ours can be told from the machine's. */
const cgroupRoot = `/configmapset-${fingerprint(cacheDir)}`;

export function cgroupRootOf(node: Machine): string {
  return node === host ? cgroupRoot : join(cgroupRoot, node.name);
}

export function cgroupVersion(): 1 | 2 {
  return existsSync(join(mountPoint, 'cgroup.controllers')) ? 2 : 1;
}

export function createCgroups(nodeCount: number): void {
  const ofNodes = clusterNodes(nodeCount).map(cgroupRootOf);
  for (const root of ofNodes.flatMap(roots)) mkdirSync(root, { recursive: true });
  // At the default weight, all pods together would get no more CPU than one busy thread outside.
  if (cgroupVersion() === 1) {
    writeFileSync(join(mountPoint, 'cpu', cgroupRoot, 'cpu.shares'), '4096');
  } else {
    delegateControllers(['/', cgroupRoot, ...ofNodes]);
    writeFileSync(join(mountPoint, cgroupRoot, 'cpu.weight'), '400');
  }
}

/** A frozen process does not die under cgroup v1, and would keep the cluster from ending. */
export function thawCgroups(node = host): void {
  for (const folder of subtree(join(mountPoint, 'freezer', cgroupRootOf(node)))) {
    try {
      writeFileSync(join(folder, 'freezer.state'), 'THAWED');
    } catch {
      // Its pod has just been removed.
    }
  }
}

/**
 * All of ours, or those of the pods of one of several nodes. The kernel refuses to remove a cgroup until its last
 * process is gone, hence the patience.
 */
export async function removeCgroups(node = host): Promise<void> {
  const top = node === host ? cgroupRoot : join(cgroupRootOf(node), 'kubepods');
  await eventually(
    () => {
      thawCgroups(node);
      for (const root of roots(top)) for (const folder of subtree(root)) rmdirSync(folder);
    },
    { timeoutMs: 30_000 },
  );
}

/** The folder that holds a process's files for one controller, such as `memory`. */
export function cgroupFolder(pid: number, controller: string): string {
  const unified = cgroupVersion() === 2;
  for (const line of readFileSync(`/proc/${pid}/cgroup`, 'utf8').split('\n')) {
    const [, controllers = '', path = ''] = /^\d+:([^:]*):(.*)$/.exec(line) ?? [];
    if (unified && path && !controllers) return join(mountPoint, path);
    if (!unified && controllers.split(',').includes(controller)) return join(mountPoint, controller, path);
  }
  throw new Error(`Process ${pid} is in no ${controller} cgroup.`);
}

function delegateControllers(parents: readonly string[]): void {
  const wanted = ['cpu', 'cpuset', 'hugetlb', 'io', 'memory', 'pids'];
  const available = readFileSync(join(mountPoint, 'cgroup.controllers'), 'utf8').split(/\s+/);
  const request = wanted.filter((name) => available.includes(name)).map((name) => `+${name}`);
  try {
    for (const parent of parents) {
      writeFileSync(join(mountPoint, parent, 'cgroup.subtree_control'), request.join(' '));
    }
  } catch (cause) {
    throw new Error(`Cannot enable the controllers of ${mountPoint} for pods. A container needs --cgroupns=host.`, {
      cause,
    });
  }
}

/** Its folder in each hierarchy. */
function roots(cgroup: string): string[] {
  const type =
    cgroupVersion() === 2 ? /^\S+ (\/sys\/fs\/cgroup) cgroup2 /gm : /^\S+ (\/sys\/fs\/cgroup\/\S+) cgroup2? /gm;
  return [...readFileSync('/proc/mounts', 'utf8').matchAll(type)].map(([, folder = '']) => join(folder, cgroup));
}

/** Children before their parent. */
function subtree(folder: string): string[] {
  try {
    const children = readdirSync(folder, { withFileTypes: true }).filter((entry) => entry.isDirectory());
    return [...children.flatMap((child) => subtree(join(folder, child.name))), folder];
  } catch (error) {
    if (existsSync(folder)) throw error;
    return [];
  }
}
