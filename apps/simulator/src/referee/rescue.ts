import type { SimulatedPod } from '../model/pod.ts';
import { isGood } from '../model/revisions.ts';
import type { SetView } from './view.ts';
import { Violation } from './violation.ts';

/** How long a pod may lie broken by a revision that a rollback has withdrawn. */
const ROLLBACK_MS = 60_000;
/** A corrected revision needs a canary first, which may have to sit out kubelet's longest back-off. */
const CORRECTION_MS = 420_000;

/** Promise 4: a pod that a withdrawn revision has left down is given another. */
export class Rescue {
  readonly #broken = new Map<SimulatedPod, { since: number; limitMs: number }>();
  readonly #view: SetView;

  constructor(view: SetView) {
    this.#view = view;
  }

  step(): void {
    const { pods, now } = this.#view.cluster;
    for (const pod of pods.values()) {
      const revision = this.#view.mountOf(pod).target?.revision;
      const limitMs = !isGood(revision) && !pod.reportedReady && pod.runs(now) ? this.#limitMs() : undefined;
      const broken = this.#broken.get(pod);
      if (limitMs === undefined) this.#broken.delete(pod);
      else if (broken?.limitMs !== limitMs) this.#broken.set(pod, { since: now, limitMs });
      else if (now - broken.since > limitMs)
        throw new Violation('always fixable', `${pod.uid} is left down on ${revision}`);
    }
  }

  /** Nothing unless there is a good revision to go to, and the user holds nothing back. */
  #limitMs(): number | undefined {
    const { set, status, cluster } = this.#view;
    const { failurePolicy, paused, partition, rolloutPlan } = set.object.spec.updateStrategy;
    const { currentRevision = set.revision, rollout } = status;
    if (rollout?.failure) return failurePolicy === 'Rollback' && isGood(currentRevision) ? ROLLBACK_MS : undefined;
    const isOpen = partition === 0 && !rolloutPlan;
    // The canary of a correction cannot recover while another set's revision keeps it down.
    const isAlone = cluster.sets.every((other) => other === set || other.history.every(isGood));
    return !paused && isAlone && isGood(set.revision) && (isOpen || isGood(currentRevision))
      ? CORRECTION_MS
      : undefined;
  }
}
