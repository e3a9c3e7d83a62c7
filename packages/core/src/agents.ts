import type { Container, PodSpec } from '@configmapset/kube';
import { ENV } from '@configmapset/protocol';
import { allContainers, envValue } from './pod.ts';

/** The containers that injection gave a pod for one set. */
export interface Agents {
  init: Container;
  /** Absent in a pod that runs to completion. */
  sidecar?: Container;
}

/** By set. This reads the pod's spec, which cannot change, rather than annotations, which anyone may. */
export function agentsOf(spec: PodSpec | undefined): Map<string, Agents> {
  const containers = allContainers(spec);
  const agents = new Map<string, Agents>();
  for (const init of spec?.initContainers ?? []) {
    const set = envValue(init, ENV.set);
    const mode = envValue(init, ENV.mode);
    if (set === undefined || (mode !== 'init' && mode !== 'job')) continue;
    const isSidecar = (other: Container): boolean =>
      envValue(other, ENV.set) === set && envValue(other, ENV.mode) === 'sidecar';
    agents.set(set, { init, sidecar: mode === 'init' ? containers.find(isSidecar) : undefined });
  }
  return agents;
}

export function isAgent(container: Container): boolean {
  return envValue(container, ENV.set) !== undefined;
}
