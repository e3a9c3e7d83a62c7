import { ABORT_ANNOTATION, type ConfigMapSet, type Rollout, type Successor } from '@configmapset/api';
import { startedAt, statusOf } from '../pod.ts';
import { deadlineOf, expectedRestarts, isAvailable, isDisruptedByOthers, isWitness } from './health.ts';
import type { Member } from './member.ts';
import type { Cause, Revision } from './observation.ts';
import { isPending } from './record.ts';
import type { Scene } from './scene.ts';
import { vacancyDeadline } from './successors.ts';

/** Records the first evidence that the update is bad. */
export function judge(
  rollout: Rollout,
  members: readonly Member[],
  vacancies: readonly Successor[],
  scene: Scene,
): Rollout {
  const abort = pendingAbort(scene.set, scene.update, rollout);
  if (abort) {
    return {
      ...rollout,
      abort,
      failure: rollout.failure ?? { reason: 'Aborted', message: `it was aborted by ${ABORT_ANNOTATION}` },
    };
  }
  if (rollout.failure) return rollout;

  for (const member of members) {
    const failure = isWitness(member, scene) && evidenceOf(member, rollout, scene);
    if (failure) return { ...rollout, failure };
  }
  const overdue = vacancies.find(
    (vacancy) =>
      vacancy.wasHealthy && vacancy.revision === scene.update.id && scene.now >= vacancyDeadline(vacancy, scene),
  );
  if (!overdue) return rollout;
  return {
    ...rollout,
    failure: { reason: 'ProgressDeadlineExceeded', message: `the evicted pod ${overdue.pod} was not replaced in time` },
  };
}

/** The value of the abort annotation, where it names the update and has not been acted on. */
export function pendingAbort({ metadata }: ConfigMapSet, update: Revision, rollout: Rollout): string | undefined {
  const abort = metadata.annotations?.[ABORT_ANNOTATION];
  return abort && abort !== rollout.abort && [update.id, update.customVersion].includes(abort) ? abort : undefined;
}

function evidenceOf(member: Member, rollout: Rollout, scene: Scene): Cause | undefined {
  const { name, record, move, ready, confirmed } = member;
  if (!move) return undefined;
  if (move.step === 'Failed')
    return { reason: 'TargetFailed', message: `pod ${name} did not take it: ${record?.error}` };

  const isCanary = !rollout.canary.passed && !isPending(move);
  const batchSoakSince = rollout.stage === 'Soaking' && rollout.soak ? Date.parse(rollout.soak.since) : -Infinity;
  const inBatchSoak = move.startedAt < batchSoakSince;
  if (isCanary || inBatchSoak) {
    const crashed = crashedContainer(member, isCanary ? 0 : batchSoakSince);
    if (crashed)
      return {
        reason: 'ContainerRestarted',
        message: `container ${crashed} of pod ${name} stopped without being asked to`,
      };
    // A pod that we took out of service is unready of our doing, until it has come back.
    const cameBack = inBatchSoak || !move.disrupts || (rollout.canary.uid === member.uid && rollout.canary.soak);
    if (confirmed && cameBack && !ready && !isDisruptedByOthers(member))
      return { reason: 'PodUnready', message: `pod ${name} turned unready` };
  }

  if (isAvailable(member, scene) || scene.now < deadlineOf(member, scene)) return undefined;
  return {
    reason: 'ProgressDeadlineExceeded',
    message: `pod ${name} was unavailable for more than ${scene.strategy.progressDeadlineSeconds} s`,
  };
}

/** A named container that has restarted more often than any set has asked it to, or is about to. */
function crashedContainer(member: Member, since: number): string | undefined {
  const { named, pod, confirmed } = member;
  return named.find((container) => {
    const status = statusOf(pod, container.name);
    const allowed = expectedRestarts(member, container.name);
    if (!status || status.restartCount < allowed) return false;
    const backingOff = confirmed !== undefined && status.state?.waiting?.reason === 'CrashLoopBackOff';
    return backingOff || (status.restartCount > allowed && (startedAt(status) ?? 0) >= since);
  })?.name;
}
