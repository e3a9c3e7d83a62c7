import { STATE_LABEL, type ConfigMapSetStatus } from '@configmapset/api';
import type { Pod } from '@configmapset/kube';
import type { Member, PodWrite } from '../rollout/index.ts';
import type { Cluster } from './cluster.ts';
import { qualityOf } from './configs.ts';
import type { SimulatedPod } from './pod.ts';

/** How long a pod may lie broken by a config that the user or a rollback has withdrawn. */
const RESCUE_MS = 60_000;

export class Violation extends Error {
  readonly rule: 'true status' | 'bounded blast' | 'always fixable' | 'convergence';

  constructor(rule: Violation['rule'], message: string) {
    super(`${rule}: ${message}`);
    this.rule = rule;
  }
}

/**
 * Holds the controller to its promises, by what really goes on in the pods. It shares no arithmetic with the
 * planner, and reads of the set's status only which revision is current and whether the update has failed.
 */
export class Referee {
  /** Pods that served until the controller touched them, and are not back. A hot update only puts one `at risk`. */
  readonly #taken = new Map<SimulatedPod, 'at risk' | 'out'>();
  /** By zone, the evicted pods that had served, and for which no new one serves yet. */
  readonly #owed = new Map<string, number>();
  readonly #seen = new WeakSet<SimulatedPod>();
  /** Pods that have yet to turn Ready for the first time. */
  readonly #newcomers = new Set<SimulatedPod>();
  /** Pods that were created while nothing was owed, and so replace no evicted one. */
  readonly #unrelated = new WeakSet<SimulatedPod>();
  readonly #brokenSince = new WeakMap<SimulatedPod, number>();
  readonly #cluster: Cluster;
  /** The pods that the last plan was made from. */
  #known: readonly Member[] = [];

  constructor(cluster: Cluster) {
    this.#cluster = cluster;
  }

  sawStatus(status: ConfigMapSetStatus, known: readonly Member[]): void {
    const { pods, set, revision } = this.#cluster;
    this.#known = known;
    // A pod that is gone cannot be asked, and was judged at each write while it lived.
    const updated = known.filter(
      ({ uid, target }) => target?.revision === revision && (pods.get(uid)?.achieved.has(target.id) ?? true),
    ).length;
    if ((status.updatedReplicas ?? 0) > updated)
      throw new Violation('true status', `${status.updatedReplicas} pods count as updated, and ${updated} are`);

    if (!set.status || status.currentRevision === set.status.currentRevision) return;
    for (const { uid, target, achieved, nodeReady, object } of pods.values()) {
      const reachable = nodeReady && object.spec?.nodeName;
      if (target?.revision !== status.currentRevision || (reachable && !achieved.has(target?.id ?? '')))
        throw new Violation('true status', `${status.currentRevision} became current, and ${uid} does not have it`);
    }
  }

  /** Makes the write, and judges it if it went through. */
  watchWrite({ member, change }: PodWrite, write: () => Pod | undefined): Pod | undefined {
    const pod = this.#cluster.pods.get(member.uid);
    if (!pod || !change) return write();
    const before = pod.target;
    const served = this.#serves(pod);
    const wasSettled = this.#isSettled(pod);
    const object = write();
    if (!object) return undefined;

    const { target, record } = change;
    if (record.confirmed && !pod.achieved.has(target.id))
      throw new Violation('true status', `${pod.uid} was confirmed on ${target.revision} and runs ${pod.app.loaded}`);
    if (served && target.hold) this.#take(pod, 'out', wasSettled);
    else if (wasSettled && !this.#isSettled(pod)) this.#take(pod, 'at risk', true);
    else if (this.#isSettled(pod)) this.#taken.delete(pod);
    if (target.revision !== before?.revision) this.#checkPartition(pod);
    return object;
  }

  sawEviction(uid: string): void {
    const pod = this.#cluster.pods.get(uid);
    if (!pod) return;
    if (pod.object.metadata.labels?.[STATE_LABEL] !== 'PreparingDelete')
      throw new Violation('bounded blast', `${uid} was evicted unannounced`);
    for (const other of this.#cluster.pods.values()) this.#notice(other);
    if (this.#serves(pod)) this.#take(pod, 'out', false);
    if (this.#taken.delete(pod)) this.#owed.set(pod.zone, (this.#owed.get(pod.zone) ?? 0) + 1);
  }

  /** After each step of the cluster. */
  step(): void {
    const { pods, now, replicas } = this.#cluster;
    for (const pod of this.#taken.keys()) {
      if (!pods.has(pod.uid) || !pod.runs(now) || this.#isSettled(pod)) this.#taken.delete(pod);
      else if (this.#serves(pod)) this.#taken.set(pod, 'at risk');
    }
    for (const pod of pods.values()) {
      this.#notice(pod);
      this.#checkRescue(pod);
    }
    // A successor that is deleted or loses its node, or that the workload no longer wants, is not the controller's doing.
    for (const pod of this.#newcomers) {
      if (!pod.reportedReady && pod.nodeReady && pods.has(pod.uid)) continue;
      this.#newcomers.delete(pod);
      this.#owed.set(pod.zone, Math.max(0, (this.#owed.get(pod.zone) ?? 0) - 1));
    }
    for (const [zone, owed] of this.#owed) {
      if (owed === 0) continue;
      const others = this.#cluster.podsOf(zone).filter((pod) => !this.#newcomers.has(pod) || this.#unrelated.has(pod));
      this.#owed.set(zone, Math.max(0, Math.min(owed, (replicas[zone] ?? 0) - others.length)));
    }
  }

  #notice(pod: SimulatedPod): void {
    if (this.#seen.has(pod)) return;
    this.#seen.add(pod);
    this.#newcomers.add(pod);
    if (!this.#owed.get(pod.zone)) this.#unrelated.add(pod);
  }

  #serves(pod: SimulatedPod): boolean {
    return pod.reportedReady && pod.serves(this.#cluster.now) && !pod.target?.hold;
  }

  /** It has what it is meant to have, and anybody who watches it sees it in service. */
  #isSettled(pod: SimulatedPod): boolean {
    const { target, achieved, object, reportedReady } = pod;
    if (!target || target.hold || !achieved.has(target.id)) return false;
    return (
      reportedReady &&
      pod.runs(this.#cluster.now) &&
      pod.agent.isReady &&
      object.metadata.labels?.[STATE_LABEL] === 'Normal'
    );
  }

  #take(pod: SimulatedPod, how: 'at risk' | 'out', wasSettled: boolean): void {
    if (this.#taken.get(pod) === 'out') return;
    this.#taken.set(pod, how);
    const { zones, size } = this.#groupOf(pod);
    const taken = [...this.#taken]
      .filter(([other, state]) => zones.includes(other.zone) && (wasSettled || state === 'out'))
      .map(([{ uid }]) => uid);
    const evicted = sum(zones.map((zone) => this.#owed.get(zone) ?? 0));
    const budget = Math.max(1, amount(this.#cluster.set.spec.updateStrategy.maxUnavailable, size));
    if (taken.length + evicted <= budget) return;
    throw new Violation('bounded blast', `${taken.join(', ')} and ${evicted} evicted are out; the budget is ${budget}`);
  }

  #checkPartition(pod: SimulatedPod): void {
    const { revision, set, pods } = this.#cluster;
    if (pod.target?.revision !== revision || revision === set.status?.currentRevision) return;
    const { zones, size } = this.#groupOf(pod);
    const moved = this.#known.filter(({ uid }) => {
      const other = pods.get(uid);
      return other && zones.includes(other.zone) && other.target?.revision === revision;
    }).length;

    const { partition, rolloutPlan: { rolloutBatches = [], batchPartition = Infinity } = {} } = set.spec.updateStrategy;
    const batches = rolloutBatches.slice(0, batchPartition + 1).map(({ replicas = '100%' }) => amount(replicas, size));
    const allowed = Math.min(size - amount(partition, size), batches.length > 0 ? sum(batches) : size);
    if (moved > allowed) throw new Violation('bounded blast', `${moved} pods have the update, and ${allowed} may`);
  }

  /** A group is as large as it is, is meant to be, or was when the controller last heard. */
  #groupOf({ zone }: SimulatedPod): { zones: string[]; size: number } {
    const { set, replicas } = this.#cluster;
    const zones = set.spec.updateStrategy.matchLabelKeys ? [zone] : Object.keys(replicas);
    const sizeOf = (each: string): number =>
      Math.max(
        replicas[each] ?? 0,
        this.#known.filter(({ pod }) => pod.metadata.labels?.zone === each).length +
          (set.status?.rollout?.successors ?? []).filter(
            ({ owner, uid }) => owner.name === each && !this.#known.some((member) => member.uid === uid),
          ).length,
      );
    return { zones, size: sum(zones.map(sizeOf)) };
  }

  #checkRescue(pod: SimulatedPod): void {
    const { now } = this.#cluster;
    const revision = pod.target?.revision;
    const isOwed = revision && !pod.reportedReady && pod.runs(now) && this.#isWithdrawn(revision);
    if (!isOwed) return void this.#brokenSince.delete(pod);
    const since = this.#brokenSince.get(pod) ?? now;
    this.#brokenSince.set(pod, since);
    if (now - since > RESCUE_MS) throw new Violation('always fixable', `${pod.uid} is left down on ${revision}`);
  }

  /** The revision is bad, there is a good one to go to, and the user holds nothing back. */
  #isWithdrawn(revision: string): boolean {
    if (qualityOf(revision) === 'good') return false;
    const { set, revision: update } = this.#cluster;
    const { failurePolicy, paused, partition, rolloutPlan } = set.spec.updateStrategy;
    const { currentRevision: current = update, rollout } = set.status ?? {};
    if (rollout?.failure) return failurePolicy === 'Rollback' && qualityOf(current) === 'good';
    const isOpen = partition === 0 && !rolloutPlan;
    return !paused && qualityOf(update) === 'good' && (isOpen || qualityOf(current) === 'good');
  }
}

function amount(value: number | string, size: number): number {
  return typeof value === 'number' ? value : Math.ceil((Number.parseInt(value, 10) * size) / 100);
}

function sum(numbers: readonly number[]): number {
  return numbers.reduce((total, each) => total + each, 0);
}
