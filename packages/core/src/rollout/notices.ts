import { findCondition, isConditionTrue, type ConfigMapSetStatus } from '@configmapset/api';
import type { Cause, Notice } from './observation.ts';
import { describeRevision, type Scene } from './scene.ts';

/** The Events that tell of the way from one status to the next. */
export function noticesOf(before: ConfigMapSetStatus | undefined, after: ConfigMapSetStatus, scene: Scene): Notice[] {
  const was = before?.rollout?.attempt === after.rollout?.attempt ? before?.rollout : undefined;
  const { rollout, rollingState: state } = after;
  const update = describeRevision(scene.update);
  const stall = (status?: ConfigMapSetStatus): Cause | undefined =>
    isConditionTrue(status, 'Stalled') ? findCondition(status, 'Stalled') : undefined;
  const notices: Notice[] = [];
  const tell = (reason: string, message: string, type: Notice['type'] = 'Normal'): void =>
    void notices.push({ type, reason, message });

  const isChange =
    before?.updateRevision !== undefined &&
    (before.updateRevision !== after.updateRevision || state !== 'rolloutSucceed');
  if (!was && isChange) tell('RolloutStarted', `Rolling out revision ${update}`);
  if (was && !was.canary.passed && rollout?.canary.passed && was.canary.pod)
    tell('CanaryPassed', `Pod ${was.canary.pod} has passed its soak`);
  if (was && rollout && rollout.batch > was.batch)
    tell('BatchStarted', `Starting batch ${rollout.batch} of revision ${update}`);
  if (before?.currentRevision && before.currentRevision !== after.currentRevision)
    tell('RolloutComplete', `Revision ${update} is current`);
  if (
    before?.rollingState === 'rolloutFailing' &&
    state === 'rolloutFailed' &&
    scene.strategy.failurePolicy === 'Rollback'
  ) {
    tell('RolledBack', `The pods are back on revision ${describeRevision(scene.current)}`);
  }
  const stalled = stall(after);
  if (rollout?.failure && !was?.failure)
    tell('RevisionFailed', `Revision ${update} failed: ${rollout.failure.message}`, 'Warning');
  else if (stalled && stalled.reason !== stall(before)?.reason) tell(stalled.reason, stalled.message, 'Warning');
  return notices;
}
