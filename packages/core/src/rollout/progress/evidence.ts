import type { Successor } from '@configmapset/api';
import { noiseAllowance } from '../../limits.ts';
import { wasUp } from '../classify/baseline.ts';
import type { ClassifiedPod, Pods } from '../classify/classify.ts';
import { countOf, hasUpdate } from '../classify/groups.ts';
import { hasNeverServed, isLooping, unaskedExits } from '../classify/health.ts';
import { replacementDeadline } from '../classify/replacements.ts';
import type { PlanContext } from '../context/context.ts';
import { EVIDENCE_MS, iso } from '../context/time.ts';
import type { RolloutState } from './state.ts';

/**
 * Fails the update when more than 2% of the moved pods, rounded down, are worse, and that share exceeds the unmoved
 * pods'. So 1 worse pod of 6 moved fails it, and 5 of 250 do not. The canary has stricter rules of its own.
 */
export function weighEvidence(
  rollout: RolloutState,
  { managed, workloadOf }: Pods,
  pendingReplacements: readonly Successor[],
  context: PlanContext,
): RolloutState {
  const overdue = pendingReplacements.find(
    (each) =>
      each.wasHealthy && each.revision === context.update.id && context.now >= replacementDeadline(each, context),
  );
  if (overdue) {
    const message = `the evicted pod ${overdue.pod} was not replaced in time`;
    return { ...rollout, failure: { reason: 'ProgressDeadlineExceeded', message } };
  }

  // A pod that started on the update says something only beside old pods of its workload: its image may be new too.
  const moved = managed.filter((pod) =>
    pod.update
      ? pod.update.attempt === context.attempt && pod.update.to === context.update.id
      : hasUpdate(pod, context) && workloadOf(pod).healthBefore !== undefined,
  );
  const worse = moved.flatMap((pod) =>
    pod.outcome.kind === 'Worse' && countsAsEvidence(pod, rollout) ? [{ ...pod.outcome, pod }] : [],
  );
  const [first] = worse.sort((a, b) => Number(b.isCertain) - Number(a.isCertain) || a.since - b.since);
  if (!first || (!first.isCertain && worse.length <= noiseAllowance(moved.length))) return rollout;

  const troubleBegan = first.since - first.pod.failureWindowMs;
  if (first.isCertain || worse.length / moved.length > unmovedShareHit(managed, troubleBegan, context))
    return { ...rollout, failure: first.cause };
  // The unmoved pods will soon be moved too, and would then no longer be there to show that.
  return { ...rollout, evidenceSince: iso(context.now) };
}

/** Whether the pod's trouble falls within ten minutes of its update, or within a batch's soak. */
export function countsAsEvidence(pod: ClassifiedPod, { canary, soak, evidenceSince }: RolloutState): boolean {
  const { outcome, update, baseline, createdAt } = pod;
  if (outcome.kind !== 'Worse' && outcome.kind !== 'Undecided') return false;
  if (outcome.kind === 'Worse' && outcome.isCertain) return true;
  // An app that was down already may reject any hook, and the canary has shown that this revision can be taken.
  if (pod.state.kind === 'Failed' && canary.state === 'Passed' && baseline && !wasUp(baseline)) return false;
  const movedAt = update?.startedAt ?? createdAt;
  if (evidenceSince && movedAt < Date.parse(evidenceSince)) return pod.state.kind !== 'Confirmed';
  return outcome.since < movedAt + EVIDENCE_MS || (soak !== undefined && outcome.since >= Date.parse(soak.since));
}

/** The share of the pods without the update that have exited or turned unready since then. */
function unmovedShareHit(pods: readonly ClassifiedPod[], since: number, context: PlanContext): number {
  const unmoved = pods.filter(
    (pod) =>
      !hasUpdate(pod, context) &&
      pod.health !== 'unreachable' &&
      !hasNeverServed(pod) &&
      !isLooping(pod.containerHealth),
  );
  const hit = countOf(
    unmoved,
    (pod) =>
      (pod.health !== 'ready' && pod.readyAt >= since) ||
      pod.containers.some((container) => unaskedExits(container, pod) > 0 && (container.lastExit?.at ?? 0) >= since),
  );
  return unmoved.length === 0 ? 0 : hit / unmoved.length;
}
