import type { Pod } from '@configmapset/kube';
import { readFile } from 'node:fs/promises';
import { cgroupFolder } from './cgroups.ts';

/** The PID of a running container's first process, for signals and /proc. It works only inside the cluster. */
export async function containerPid(pod: Pod, container: string): Promise<number> {
  const { containerStatuses = [], initContainerStatuses = [] } = pod.status ?? {};
  const status = [...containerStatuses, ...initContainerStatuses].find(({ name }) => name === container);
  if (!status?.containerID || !status.state?.running) {
    throw new Error(`Pod ${pod.metadata.name} has no running container ${container}.`);
  }
  const id = status.containerID.replace('containerd://', '');
  return Number(await readFile(`/run/containerd/io.containerd.runtime.v2.task/k8s.io/${id}/init.pid`, 'utf8'));
}

/** The folder with a running container's files for one controller. Their names depend on `cgroupVersion()`. */
export async function containerCgroup(pod: Pod, container: string, controller: string): Promise<string> {
  return cgroupFolder(await containerPid(pod, container), controller);
}
