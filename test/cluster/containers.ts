import type { Pod } from '@configmapset/kube';
import { readdirSync, readFileSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { cgroupFolder } from './cgroups.ts';
import { findNode, host, pathOnNode } from './machines.ts';

/** The PID of a running container's first process, for signals and /proc. It works only inside the cluster. */
export async function containerPid(pod: Pod, container: string): Promise<number> {
  const { containerStatuses = [], initContainerStatuses = [] } = pod.status ?? {};
  const status = [...containerStatuses, ...initContainerStatuses].find(({ name }) => name === container);
  if (!status?.containerID || !status.state?.running) {
    throw new Error(`Pod ${pod.metadata.name} has no running container ${container}.`);
  }
  const id = status.containerID.replace('containerd://', '');
  const node = findNode(pod.spec?.nodeName ?? '');
  const task = pathOnNode(node, `/run/containerd/io.containerd.runtime.v2.task/k8s.io/${id}`);
  const pid = Number(await readFile(`${task}/init.pid`, 'utf8'));
  return node === host ? pid : hostPid(pid, id);
}

/** The folder with a running container's files for one controller. Their names depend on `cgroupVersion()`. */
export async function containerCgroup(pod: Pod, container: string, controller: string): Promise<string> {
  return cgroupFolder(await containerPid(pod, container), controller);
}

/** A process has a PID in each namespace down from ours. Every node counts from 1, so the cgroup tells them apart. */
function hostPid(pidOnNode: number, containerId: string): number {
  for (const pid of readdirSync('/proc').filter((name) => /^\d+$/.test(name))) {
    try {
      if (!readFileSync(`/proc/${pid}/cgroup`, 'utf8').includes(containerId)) continue;
      const [, second] = /^NSpid:\t\d+\t(\d+)/m.exec(readFileSync(`/proc/${pid}/status`, 'utf8')) ?? [];
      if (Number(second) === pidOnNode) return Number(pid);
    } catch {
      // It has just ended.
    }
  }
  throw new Error(`Container ${containerId} has ended.`);
}
