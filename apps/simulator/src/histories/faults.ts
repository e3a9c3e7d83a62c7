import { ABORT_ANNOTATION, RETRY_ANNOTATION } from '@configmapset/api';
import type { Cluster } from '../model/cluster.ts';
import type { Incident } from '../model/incidents.ts';
import type { SimulatedPod } from '../model/pod.ts';
import { revisionId } from '../model/revisions.ts';
import type { SimulatedSet } from '../model/set.ts';
import type { World } from '../world.ts';
import { anyEffect, anyQuality, anyStrategy } from './setups.ts';

/** The longest that a passing fault lasts. */
const FAULT_SECONDS = 15;
const MAX_STALE_SECONDS = 8;

export function editContent({ random }: Cluster, set: SimulatedSet): void {
  set.apply({ revision: revisionId(set.history.length, anyQuality(random)) });
}

/** Something that stays wrong until the faults end. */
export function injectChronicFault(cluster: Cluster): void {
  const { random } = cluster;
  const kind = random.pick(['flapping', 'flapping', 'crashLoop', 'crashLoop', 'dependencyDown', 'lostNode', 'surge']);
  if (kind === 'dependencyDown') return cluster.takeDependencyDown();
  if (kind !== 'surge') return afflictAnyPod(cluster, kind, Infinity);
  const outage = random.pick(['scheduler', 'registry']);
  cluster.trace?.(`fault: one more pod, with the ${outage} down`);
  cluster.outages[outage] = Infinity;
  cluster.replicas.a = (cluster.replicas.a ?? 0) + 1;
}

/** Something that a user does, or that goes wrong for a while. */
export function injectFault({ cluster, controller }: World): void {
  const { random, now } = cluster;
  const set = random.pick(cluster.sets);
  const seconds = random.between(1, FAULT_SECONDS);
  const traced = (name: string, act: () => unknown) => (): void => {
    cluster.trace?.(`fault: ${name} (${seconds} s)`);
    act();
  };
  const zone = random.pick(Object.keys(cluster.replicas));
  const replicas = random.between(0, 4);
  const outage = random.pick(['scheduler', 'registry', 'gates', 'metrics']);
  const staleUntil = now + Math.min(seconds, MAX_STALE_SECONDS) * 1000;
  const { matchLabelKeys } = set.object.spec.updateStrategy;

  random.pick<() => unknown>([
    () => editContent(cluster, set),
    () => editContent(cluster, set),
    () => set.apply({ revision: random.pick(set.history) }),
    () => set.apply({ effectPolicy: anyEffect(random, true, cluster.setup.getsNoRequests) }),
    () => set.apply({ updateStrategy: { ...anyStrategy(random), matchLabelKeys } }),
    () => set.annotate(random.pick([RETRY_ANNOTATION, ABORT_ANNOTATION]), set.revision),
    traced(`zone ${zone} is scaled to ${replicas}`, () => (cluster.replicas[zone] = replicas)),
    () => afflictAnyPod(cluster, random.pick(['oomKill', 'crashLoop']), seconds),
    () => afflictAnyPod(cluster, random.pick(['hang', 'flapping']), seconds),
    () => afflictAnyPod(cluster, 'lostNode', seconds),
    () => anyPod(cluster).forEach((pod) => cluster.remove(pod)),
    () => cluster.takeDependencyDown(seconds),
    traced(`the ${outage} is down`, () => (cluster.outages[outage] = now + seconds * 1000)),
    traced('the caches are stale', () => (controller.staleUntil = cluster.outages.watches = staleUntil)),
    traced('the caches are stale', () => (controller.staleUntil = cluster.outages.watches = staleUntil)),
    traced('the leader is doomed', () => (controller.writesToLive = random.between(0, 5))),
    traced('a write is to time out', () => (controller.writesToTimeOut = random.between(0, 5))),
    () => controller.kill(),
  ])();
}

export function endFaults({ cluster, controller }: World): void {
  cluster.endFaults();
  controller.writesToLive = controller.writesToTimeOut = Infinity;
}

function afflictAnyPod(cluster: Cluster, kind: Incident['kind'], seconds: number): void {
  for (const pod of anyPod(cluster)) {
    const inSidecar = kind !== 'lostNode' && pod.sidecar !== undefined && cluster.random.chance(0.6);
    cluster.afflict(pod, kind, seconds, { inSidecar });
  }
}

/** One pod, or none where there is none. */
function anyPod({ pods, random }: Cluster): SimulatedPod[] {
  return pods.size > 0 ? [random.pick([...pods.values()])] : [];
}
