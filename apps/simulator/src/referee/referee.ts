import type { ConfigMapSet, ConfigMapSetStatus } from '@configmapset/api';
import type { Pod } from '@configmapset/kube';
import type { Cluster } from '../model/cluster.ts';
import type { SimulatedPod } from '../model/pod.ts';
import type { SimulatedSet } from '../model/set.ts';
import { Availability } from './availability.ts';
import { Blame } from './blame.ts';
import { checkFailureIsStored, checkHarmless } from './harm.ts';
import { checkPartition } from './partition.ts';
import { Proof } from './proof.ts';
import { Rescue } from './rescue.ts';
import { checkCompletion, checkCounts, checkRecord } from './true-status.ts';
import { SetView, sum } from './view.ts';
import { Violation } from './violation.ts';

/**
 * Holds the controller to its promises, by what really goes on in the pods. It shares no code with the planner, and
 * believes of a set's status only which revision is current, which attempt is under way, and whether that has failed.
 */
export class Referee {
  readonly #cluster: Cluster;
  readonly #sets: SetReferee[] = [];

  constructor(cluster: Cluster) {
    this.#cluster = cluster;
    for (const set of cluster.sets) this.#sets.push(new SetReferee(new SetView(cluster, set), this.#sets));
  }

  of(set: SimulatedSet): SetReferee {
    return this.#sets[this.#cluster.sets.indexOf(set)] as SetReferee;
  }

  /** The cluster stays as it is until then. */
  beforeStep(until: number): void {
    for (const set of this.#sets) set.elapse(until);
  }

  afterStep(): void {
    for (const set of this.#sets) set.step();
  }
}

/** Shows what one set's reconciler does to each rule. */
export class SetReferee {
  readonly #view: SetView;
  readonly #all: readonly SetReferee[];
  readonly #availability: Availability;
  readonly #proof: Proof;
  readonly #blame: Blame;
  readonly #rescue: Rescue;

  constructor(view: SetView, all: readonly SetReferee[]) {
    this.#view = view;
    this.#all = all;
    this.#availability = new Availability(view);
    this.#proof = new Proof(view);
    this.#blame = new Blame(view);
    this.#rescue = new Rescue(view);
  }

  elapse(until: number): void {
    this.#proof.elapse(until - this.#view.cluster.now);
    this.#blame.elapse(until);
  }

  step(): void {
    const { pods, now } = this.#view.cluster;
    for (const pod of pods.values()) {
      const revision = pod.createdAt === now && this.#view.mountOf(pod).target?.revision;
      if (!revision) continue;
      this.#proof.sawDelivery(pod, revision, false);
      this.#blame.sawMove(pod, revision);
    }
    this.#availability.step();
    this.#rescue.step();
  }

  /** The reconciler is about to plan on these. */
  sawObservation(set: ConfigMapSet, pods: readonly Pod[]): void {
    this.#view.observe(set, pods);
    this.#proof.sawObservation();
  }

  sawStatus(status: ConfigMapSetStatus, before: ConfigMapSetStatus | undefined): void {
    const { currentRevision = '', updateRevision } = status;
    checkCounts(this.#view, status);
    const isCompleted = before && currentRevision !== before.currentRevision && currentRevision === updateRevision;
    const isReturn = currentRevision === before?.baking?.previousRevision;
    if (isCompleted && !isReturn) {
      checkCompletion(this.#view, currentRevision);
      checkHarmless(this.#view, currentRevision);
    }
    this.#proof.sawStatus(status, before);
    this.#blame.sawStatus(status, before);
  }

  /** Makes the write, and judges it. */
  watchWrite(pod: SimulatedPod, write: () => void): void {
    if (pod.removal) return write();
    const view = this.#view;
    const mount = view.mountOf(pod);
    const before = mount.target;
    const record = pod.object.metadata.annotations?.[view.keys.record];
    const wasServing = pod.reportedReady;
    if (this.#availability.watchWrite(pod, write)) this.#checkDisruptionBudget();
    if (pod.object.metadata.annotations?.[view.keys.record] !== record) checkRecord(view, pod);

    const { target } = mount;
    if (!target || (target.id === before?.id && target.hold === before.hold)) return;
    if (target.id !== before?.id) this.#blame.sawMove(pod, target.revision);
    else if (target.hold) this.#blame.sawMove(pod, view.update);
    for (const each of this.#all) {
      each.#blame.sawTarget(pod);
      if (each !== this) each.#proof.sawOtherSetMove(pod);
    }
    if (target.revision === before?.revision) return;
    checkPartition(view, pod);
    checkFailureIsStored(view, pod, before?.revision);
    this.#proof.sawDelivery(pod, target.revision, wasServing);
  }

  sawEviction(pod: SimulatedPod): void {
    this.#blame.sawMove(pod, this.#view.update);
    if (this.#availability.sawEviction(pod)) this.#checkDisruptionBudget();
  }

  /** All sets together take no more pods out of service than a PodDisruptionBudget allows. */
  #checkDisruptionBudget(): void {
    const { budget, pods, expectedPods } = this.#view.cluster;
    if (!budget) return;
    const out = new Set(this.#all.flatMap((each) => each.#availability.out).filter(({ removal }) => !removal));
    const evicted = sum(this.#all.map((each) => each.#availability.owed));
    const counted = Math.max(pods.size, this.#view.knownPods.length, budget.object.status?.currentHealthy ?? 0);
    const allowed =
      budget.maxUnavailable + Math.max(0, counted - Math.min(expectedPods, budget.object.status?.expectedPods ?? 0));
    if (out.size + evicted <= allowed) return;
    const names = [...out].map(({ uid }) => uid).join(', ');
    throw new Violation('disruption budget', `${names} and ${evicted} evicted are out; it allows ${allowed}`);
  }
}
