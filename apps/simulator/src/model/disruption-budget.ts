import type { Random } from '@configmapset/core/random';
import type { PodDisruptionBudget } from '@configmapset/kube';
import { NAMESPACE, POD_LABELS } from './admission.ts';
import type { SimulatedPod } from './pod.ts';

/** The chance that the disruption controller has caught up after one step. It never lags for two. */
const PROMPTNESS = 0.6;

/** A PodDisruptionBudget on all pods, with a status that lags behind them. */
export class SimulatedBudget {
  readonly maxUnavailable: number;
  object: PodDisruptionBudget;
  #isLate = false;
  /** An eviction has been subtracted from the status, which is yet to be worked out again. */
  #isCharged = false;

  constructor(maxUnavailable: number) {
    this.maxUnavailable = maxUnavailable;
    this.object = {
      metadata: { name: 'pdb', namespace: NAMESPACE, uid: 'pdb', generation: 1 },
      spec: { selector: { matchLabels: POD_LABELS }, maxUnavailable },
    };
    this.#write(0, 0);
  }

  isBehind(healthy: number, expected: number): boolean {
    const { currentHealthy, expectedPods } = this.object.status ?? {};
    return this.#isCharged || currentHealthy !== healthy || expectedPods !== expected;
  }

  step(healthy: number, expected: number, random: Random): void {
    if (!this.isBehind(healthy, expected)) return;
    this.#isLate = !this.#isLate && !random.chance(PROMPTNESS);
    if (!this.#isLate) this.#write(healthy, expected);
  }

  /** The eviction API's decision, under the default `unhealthyPodEvictionPolicy`. */
  admitsEviction(pod: SimulatedPod, dryRun: boolean): boolean {
    const { status } = this.object;
    if (!status || pod.object.status?.phase === 'Pending') return true;
    const { currentHealthy = 0, desiredHealthy = 0, disruptionsAllowed = 0 } = status;
    if (!pod.reportedReady && currentHealthy >= desiredHealthy && desiredHealthy > 0) return true;
    if (disruptionsAllowed <= 0) return false;
    if (dryRun) return true;
    this.object = { ...this.object, status: { ...status, disruptionsAllowed: disruptionsAllowed - 1 } };
    this.#isCharged = true;
    return true;
  }

  #write(currentHealthy: number, expectedPods: number): void {
    this.#isCharged = false;
    const desiredHealthy = Math.max(0, expectedPods - this.maxUnavailable);
    const disruptionsAllowed = expectedPods > 0 ? Math.max(0, currentHealthy - desiredHealthy) : 0;
    const status = { observedGeneration: 1, currentHealthy, desiredHealthy, expectedPods, disruptionsAllowed };
    this.object = { ...this.object, status };
  }
}
