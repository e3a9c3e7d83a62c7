import type { Container, PodSpec } from '@configmapset/kube';
import { ENV } from '@configmapset/protocol';
import { allContainers, envValue } from './pod.ts';

/** The containers that injection gave a pod for one set. */
export interface Agents {
  /** The one that publishes the first files. */
  init: Container;
  /** Absent in a pod that runs to completion. In mode `single` it is `init` itself. */
  sidecar?: Container;
}

/** By set. This reads the pod's spec, which cannot change, rather than annotations, which anyone may. */
export function agentsOf(spec: PodSpec | undefined): Map<string, Agents> {
  const containers = allContainers(spec);
  const agents = new Map<string, Agents>();
  for (const init of spec?.initContainers ?? []) {
    const set = envValue(init, ENV.set);
    const mode = envValue(init, ENV.mode);
    if (set === undefined) continue;
    const isSidecar = (other: Container): boolean =>
      envValue(other, ENV.set) === set && envValue(other, ENV.mode) === 'sidecar';
    if (mode === 'single') agents.set(set, { init, sidecar: init });
    else if (mode === 'init') agents.set(set, { init, sidecar: containers.find(isSidecar) });
    else if (mode === 'job') agents.set(set, { init, sidecar: undefined });
  }
  return agents;
}

export function isAgent(container: Container): boolean {
  return envValue(container, ENV.set) !== undefined;
}
