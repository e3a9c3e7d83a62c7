import { isConditionTrue } from '@configmapset/api';
import type { Pod } from '@configmapset/kube';
import { output } from './programs.ts';

export function isReady(pod: Pod): boolean {
  return isConditionTrue(pod.status, 'Ready') && !pod.metadata.deletionTimestamp;
}

export function restartCount(pod: Pod, container = 'main'): number {
  const { containerStatuses = [], initContainerStatuses = [] } = pod.status ?? {};
  const status = [...containerStatuses, ...initContainerStatuses].find(({ name }) => name === container);
  if (!status) throw new Error(`Pod ${pod.metadata.name} has no status for a container ${container}.`);
  return status.restartCount;
}

/** Runs a command, in the pod's first container unless another is named. A non-zero exit code throws. */
export async function exec(pod: Pod, command: readonly string[], container?: string): Promise<string> {
  return (await execForBytes(pod, command, container)).toString();
}

export function readFile(pod: Pod, path: string, container?: string): Promise<string> {
  return exec(pod, ['cat', path], container);
}

export function readBytes(pod: Pod, path: string, container?: string): Promise<Buffer> {
  return execForBytes(pod, ['cat', path], container);
}

function execForBytes(
  pod: Pod,
  command: readonly string[],
  container = pod.spec?.containers[0]?.name,
): Promise<Buffer> {
  const { namespace, name } = pod.metadata;
  return output('kubectl', ['exec', `--namespace=${namespace}`, name, `--container=${container}`, '--', ...command]);
}
