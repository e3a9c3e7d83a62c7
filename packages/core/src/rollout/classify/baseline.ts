import type { Baseline } from '@configmapset/api';
import type { ManagedPod } from '../../managed-pod/managed-pod.ts';
import { isLooping, type ContainerHealth } from './health.ts';
import type { Workload } from './workloads.ts';

/** A baseline with nothing left to look up. */
export interface FullBaseline extends Baseline {
  containers: ContainerHealth[];
}

/**
 * What a pod is compared with: itself before its update, or for a pod that had not started then, its workload's old
 * pods. Where there are none, it is expected to turn Ready.
 */
export function baselineOf(pod: ManagedPod, workloadOf: (pod: ManagedPod) => Workload): FullBaseline {
  const { update, containers } = pod;
  if (update?.baseline?.containers) return update.baseline as FullBaseline;
  if (update && !update.baseline) {
    const names = Object.keys(update.restartCounts);
    return uniformBaseline(names, update.wasHealthy ? 'ready' : 'crashing');
  }
  const names = containers.map(({ name }) => name);
  return { ...update?.baseline, ...uniformBaseline(names, workloadOf(pod).healthBefore ?? 'ready') };
}

/** Every container was ready, and none was in a crash loop. */
export function wasUp({ containers }: FullBaseline): boolean {
  return containers.every(({ health }) => health === 'ready') && !isLooping(containers);
}

/** Any fall is news. An inherited baseline is not that sure: the revision before may still be showing its effect. */
export function wasSteadilyReady({ steadilyReady, inherited }: Baseline): boolean {
  return steadilyReady === true && !inherited;
}

function uniformBaseline(names: readonly string[], health: ContainerHealth['health']): FullBaseline {
  const exits = health === 'crashing' ? 'repeated' : 'none';
  return { containers: names.map((name) => ({ name, health, exits })), steadilyReady: health === 'ready' };
}
