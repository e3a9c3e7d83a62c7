// Starts, stops and cuts off the nodes of a cluster that has several. All of this works only inside the cluster.
import { spawn } from 'node:child_process';
import { existsSync } from 'node:fs';
import { mkdir, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { execa } from 'execa';
import { removeCgroups } from './cgroups.ts';
import { type Component, restartComponent } from './components.ts';
import { clusterEnv } from './enter.ts';
import { eventually } from './eventually.ts';
import { diskOf, findNode, host, initPid, initPidFile, type Machine } from './machines.ts';

const run = execa({ env: clusterEnv });

/** Boots the node unless it runs, and connects it. Kubernetes sees it as Ready a moment later. */
export async function startNode(name: string): Promise<void> {
  const node = separateNode(name);
  if (initPid(node) !== undefined) return plugIn(node);
  await mkdir(diskOf(node), { recursive: true });
  const pid = await createNamespaces();
  await writeFile(initPidFile(node), String(pid));
  await run`ip link add ${name} master cni0 type veth peer name eth0 netns ${pid}`;
  await run`ip route replace ${node.podNetwork}.0/24 via ${node.address}`;
  await plugIn(node);
  await runOnNode(node, 'boot', name).catch(async (error: unknown) => {
    await stopNode(name);
    throw error;
  });
}

/** As when it loses power: no process gets to say goodbye, and only the disk stays. */
export async function stopNode(name: string): Promise<void> {
  const node = separateNode(name);
  const pid = initPid(node);
  if (pid === undefined) return;
  await run`ip link delete ${name}`;
  await rm(initPidFile(node));
  process.kill(pid, 'SIGKILL');
  // A new kubelet would spend seconds on each container's cgroup that is left.
  await removeCgroups(node);
  await eventually(() => !existsSync(`/proc/${pid}`), { intervalMs: 50 });
}

/** Its pods run on, and no packet gets in or out until `startNode`. */
export async function cutOffNode(name: string): Promise<void> {
  if (initPid(separateNode(name)) !== undefined) await run`ip link set ${name} nomaster`;
}

/** Kills one of a node's daemons and starts it again. Pods run on. */
export function restartOnNode(name: string, component: Component): Promise<void> {
  const node = findNode(name);
  return node === host ? restartComponent(component) : runOnNode(node, 'restart', component);
}

function separateNode(name: string): Machine {
  const node = findNode(name);
  if (node === host) throw new Error('A sole node also runs the control plane. Use: npm run cluster -- up --nodes 3');
  return node;
}

async function plugIn({ name }: Machine): Promise<void> {
  await run`ip link set ${name} master cni0 up`;
}

/** Gives the PID of their first process, which reports it while it still sees our /proc. It outlives the caller. */
async function createNamespaces(): Promise<number> {
  const init =
    'read pid rest < /proc/self/stat; mount -t proc proc /proc && echo $pid && exec tini-static -- sleep inf';
  const child = spawn('unshare', ['--net', '--mount', '--pid', '--uts', '--ipc', '--fork', 'sh', '-c', init], {
    env: clusterEnv,
    cwd: '/',
    detached: true,
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  child.unref();
  for await (const line of createInterface(child.stdout)) {
    child.stdout.destroy();
    return Number(line);
  }
  throw new Error('Cannot make namespaces for a node.');
}

async function runOnNode(node: Machine, ...args: string[]): Promise<void> {
  const pid = initPid(node);
  if (pid === undefined) throw new Error(`The node ${node.name} is stopped.`);
  const namespaces = ['--net', '--mount', '--pid', '--uts', '--ipc'];
  await run`nsenter --target=${pid} ${namespaces} -- ${process.execPath} ${join(import.meta.dirname, 'on-node.ts')} ${args}`;
}
