import type { SimulatedPod } from '../model/pod.ts';
import { amount, sum, type SetView } from './view.ts';
import { Violation } from './violation.ts';

/** Promise 2: the pod has been given a revision, which no more pods may have than the partition and the batches allow. */
export function checkPartition(view: SetView, pod: SimulatedPod): void {
  const { update, cluster, strategy } = view;
  if (view.mountOf(pod).target?.revision !== update || update === view.status.currentRevision) return;
  const { zones, size } = view.groupOf(pod);
  const moved = view.knownPods.filter(({ metadata }) => {
    const other = cluster.pods.get(metadata.name);
    return other && zones.includes(other.zone) && view.mountOf(other).target?.revision === update;
  }).length;

  const { partition, rolloutPlan: { rolloutBatches = [], batchPartition = Infinity } = {} } = strategy;
  const batches = rolloutBatches.slice(0, batchPartition + 1).map(({ replicas = '100%' }) => amount(replicas, size));
  const allowed = Math.min(size - amount(partition, size), batches.length > 0 ? sum(batches) : size);
  if (moved > allowed) throw new Violation('bounded blast', `${moved} pods have the update, and ${allowed} may`);
}
