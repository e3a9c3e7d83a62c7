import { STATE_LABEL } from '@configmapset/api';
import type { SimulatedPod } from '../model/pod.ts';
import { amount, sum, type SetView } from './view.ts';
import { Violation } from './violation.ts';

/** Promise 2: one set takes no more than `maxUnavailable` pods of a group out of service. */
export class Availability {
  /** Pods that served until the set touched them, and are not back. A hot update only puts one `at risk`. */
  readonly #taken = new Map<SimulatedPod, 'at risk' | 'out'>();
  /** By zone, the evicted pods that had served, and for which no new one serves yet. */
  readonly #owed = new Map<string, number>();
  readonly #seen = new Set<SimulatedPod>();
  /** Pods that have yet to turn Ready for the first time. */
  readonly #newcomers = new Set<SimulatedPod>();
  /** Pods that were created while nothing was owed, and so replace no evicted one. */
  readonly #unrelated = new Set<SimulatedPod>();
  readonly #view: SetView;

  constructor(view: SetView) {
    this.#view = view;
  }

  /** The pods that the set has taken out of service. */
  get out(): SimulatedPod[] {
    return [...this.#taken].flatMap(([pod, state]) => (state === 'out' ? [pod] : []));
  }

  /** How many of the pods that the set has evicted are not made up for. */
  get owed(): number {
    return sum([...this.#owed.values()]);
  }

  /** Makes the write. Returns whether it took the pod out of service. */
  watchWrite(pod: SimulatedPod, write: () => void): boolean {
    const mount = this.#view.mountOf(pod);
    const before = mount.target;
    const served = this.#serves(pod);
    // A pod that another set has marked for eviction is counted by that set.
    const isDoomed = pod.object.metadata.labels?.[STATE_LABEL] === 'PreparingDelete';
    const record = pod.object.metadata.annotations?.[this.#view.keys.record];
    const isAtRest = !record || (record.includes('"confirmed"') && !record.includes('"step":"Preparing"'));
    const wasSettled = served && isAtRest && !isDoomed && this.#isSettled(pod);
    write();
    const isOut = served && mount.target?.hold === true;
    const isBegun = mount.target?.id !== before?.id || pod.object.metadata.labels?.[STATE_LABEL] !== 'Normal';
    if (isOut) this.#take(pod, 'out', wasSettled);
    else if (wasSettled && isBegun && !this.#isSettled(pod)) this.#take(pod, 'at risk', true);
    else if (this.#isSettled(pod)) this.#taken.delete(pod);
    return isOut;
  }

  /** Returns whether the eviction takes the pod out of service. */
  sawEviction(pod: SimulatedPod): boolean {
    const state = pod.object.metadata.labels?.[STATE_LABEL];
    if (state !== 'PreparingDelete') throw new Violation('bounded blast', `${pod.uid} was evicted unannounced`);
    const served = this.#serves(pod);
    if (served) this.#take(pod, 'out', false);
    if (this.#taken.get(pod) === 'out') this.#owed.set(pod.zone, (this.#owed.get(pod.zone) ?? 0) + 1);
    this.#taken.delete(pod);
    return served;
  }

  step(): void {
    const { cluster } = this.#view;
    for (const pod of this.#taken.keys()) {
      if (pod.removal || !pod.runs(cluster.now) || this.#isSettled(pod) || this.#isDownByItself(pod))
        this.#taken.delete(pod);
      else if (this.#serves(pod)) this.#taken.set(pod, 'at risk');
    }
    for (const pod of cluster.pods.values()) this.#notice(pod);
    // A replacement that is deleted or loses its node, or that the workload no longer wants, is not the set's doing.
    for (const pod of this.#newcomers) {
      if (!pod.reportedReady && pod.nodeReady && !pod.removal) continue;
      this.#newcomers.delete(pod);
      this.#owed.set(pod.zone, Math.max(0, (this.#owed.get(pod.zone) ?? 0) - 1));
    }
    for (const [zone, owed] of this.#owed) {
      if (owed === 0) continue;
      const others = cluster.podsOf(zone).filter((pod) => !this.#newcomers.has(pod) || this.#unrelated.has(pod));
      this.#owed.set(zone, Math.max(0, Math.min(owed, (cluster.replicas[zone] ?? 0) - others.length)));
    }
  }

  #notice(pod: SimulatedPod): void {
    if (this.#seen.has(pod)) return;
    this.#seen.add(pod);
    this.#newcomers.add(pod);
    if (!this.#owed.get(pod.zone)) this.#unrelated.add(pod);
  }

  /** A pod in a crash loop is Ready for a moment after each start, which is no service. */
  #serves(pod: SimulatedPod): boolean {
    const { now } = this.#view.cluster;
    if (!pod.reportedReady || !pod.serves(now) || pod.mounts.some(({ target }) => target?.hold)) return false;
    const loops = pod.incidents.has('crashLoop', now) || pod.mounts.some(({ crashesAt }) => crashesAt < Infinity);
    return !(loops && pod.app.exits > 0) && !(pod.incidents.has('crashLoop', now, true) && pod.sidecar?.exits);
  }

  /** It has what it is meant to have, and anybody who watches it sees it in service. */
  #isSettled(pod: SimulatedPod): boolean {
    const { target, hasAchievedTarget, agent } = this.#view.mountOf(pod);
    if (!hasAchievedTarget || target?.hold || !agent.isReady) return false;
    // With two sets, the label may show the other's update.
    const isNormal = pod.mounts.length > 1 || pod.object.metadata.labels?.[STATE_LABEL] === 'Normal';
    return isNormal && pod.reportedReady && pod.runs(this.#view.cluster.now);
  }

  /** The set is done with the pod, and something else keeps it out of service. */
  #isDownByItself(pod: SimulatedPod): boolean {
    const { target, hasAchievedTarget } = this.#view.mountOf(pod);
    const { now } = this.#view.cluster;
    return hasAchievedTarget && !target?.hold && pod.incidents.all.some(({ until }) => now < until);
  }

  #mayBeDownByItself({ reportedReady, incidents, mounts }: SimulatedPod): boolean {
    return !reportedReady && (incidents.all.length > 0 || mounts.length > 1);
  }

  #take(pod: SimulatedPod, how: 'at risk' | 'out', wasSettled: boolean): void {
    if (this.#taken.get(pod) === 'out') return;
    this.#taken.set(pod, how);
    const { zones, size } = this.#view.groupOf(pod);
    const taken = [...this.#taken]
      .filter(([other, state]) => zones.includes(other.zone) && !other.removal && (wasSettled || state === 'out'))
      .filter(([other]) => how === 'out' || !this.#mayBeDownByItself(other))
      .map(([{ uid }]) => uid);
    // A hot update takes nothing out of service, so it need not wait for a pod that has never served.
    const evicted = how === 'out' ? sum(zones.map((zone) => this.#owed.get(zone) ?? 0)) : 0;
    const budget = Math.max(1, amount(this.#view.strategy.maxUnavailable, size));
    if (taken.length + evicted <= budget) return;
    throw new Violation('bounded blast', `${taken.join(', ')} and ${evicted} evicted are out; the budget is ${budget}`);
  }
}
