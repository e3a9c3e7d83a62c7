import { RETRY_ANNOTATION, type ConfigMapSetStatus, type Rollout } from '@configmapset/api';
import { conditionsOf, type Verdict } from './conditions.ts';
import { injectionGap } from './coverage.ts';
import { countOf, type Fleet, type Group } from './fleet.ts';
import { isAvailable, isExcused, isUnreachable } from './health.ts';
import type { Wait } from './observation.ts';
import { hasPartition, lastAllowedBatch, lastBatch, openBatch, partitionQuota, quotaOf } from './partition.ts';
import { describeRevision, type Scene } from './scene.ts';

export interface Findings {
  fleet: Fleet;
  groups: readonly Group[];
  rollout: Rollout;
  /** The most telling first. */
  waits: readonly Wait[];
}

export function statusFor(findings: Findings, scene: Scene): ConfigMapSetStatus {
  const { fleet, groups, rollout } = findings;
  const { set, update, current, strategy } = scene;
  const { members, uninjected } = fleet;
  const updated = members.filter(({ confirmed, target }) => confirmed && target?.revision === update.id);
  const expected = ({ size }: Group): number => (update.id === current.id ? size : partitionQuota(strategy, size));
  return {
    observedGeneration: set.metadata.generation,
    currentRevision: current.id,
    currentCustomVersion: current.customVersion,
    updateRevision: update.id,
    updateCustomVersion: update.customVersion,
    startRevision: newPodsTakeUpdate(findings, scene) ? update.id : current.id,
    replicas: members.length + uninjected.length,
    readyReplicas: countOf([...members, ...uninjected], ({ ready }) => ready),
    availableReplicas: countOf(members, (member) => isAvailable(member, scene)),
    updatedReplicas: updated.length,
    updatedReadyReplicas: countOf(updated, ({ ready }) => ready),
    verifiedReplicas: countOf(updated, ({ confirmed }) => confirmed?.verified),
    expectedUpdatedReplicas: groups.reduce((sum, group) => sum + expected(group), 0),
    uninjectedReplicas: uninjected.length,
    unreachableReplicas: countOf(members, (member) => isUnreachable(member, scene)),
    rollingState: rollingState(findings, scene),
    currentBatch: rollout.batch,
    rollout,
    conditions: conditionsOf(set, verdictOf(findings, updated.length, scene), injectionGap(fleet, set), scene.now),
  };
}

function newPodsTakeUpdate({ rollout, fleet }: Findings, { strategy, paused }: Scene): boolean {
  const heldBack = paused || hasPartition(strategy) || openBatch(strategy, rollout) < lastBatch(strategy);
  return !heldBack && !rollout.failure && (rollout.canary.passed || !fleet.members.some(({ ready }) => ready));
}

function rollingState(findings: Findings, scene: Scene): ConfigMapSetStatus['rollingState'] {
  const { failure, stage } = findings.rollout;
  if (failure) return isRollingBack(findings, scene) ? 'rolloutFailing' : 'rolloutFailed';
  if (stage === 'Initializing') return 'initializing';
  if (stage === 'Finalizing') return 'finalising';
  return stage === 'Complete' ? 'rolloutSucceed' : 'rollingInBatches';
}

function isRollingBack({ fleet, rollout }: Findings, scene: Scene): boolean {
  if (scene.strategy.failurePolicy !== 'Rollback') return false;
  return (
    rollout.successors !== undefined ||
    fleet.members.some(
      (member) =>
        member.target?.revision !== scene.current.id || (member.move && !member.confirmed && !isExcused(member, scene)),
    )
  );
}

function verdictOf(findings: Findings, updated: number, scene: Scene): Verdict {
  const { rollout, waits, fleet, groups } = findings;
  const { update, current, strategy, problem } = scene;
  const wait = waits.find(({ stalled }) => stalled) ?? waits[0];
  const progress = `${updated} of ${fleet.members.length} pods have revision ${describeRevision(update)}`;
  if (problem) return { state: 'Stalled', ...problem };
  if (rollout.failure) {
    const { reason, message } = rollout.failure;
    return {
      state: 'Stalled',
      reason,
      message: `revision ${describeRevision(update)} failed: ${message}. ${aftermath(findings, wait, scene)}`,
    };
  }
  if (wait)
    return {
      state: wait.stalled ? 'Stalled' : 'Reconciling',
      reason: wait.reason,
      message: `${progress}; ${wait.message}`,
    };

  const isShort = ({ onUpdate, size }: Group): boolean =>
    onUpdate < (update.id === current.id ? size : quotaOf(strategy, lastAllowedBatch(strategy), size));
  const isAbandoned = fleet.members.some(
    ({ target }) => target?.revision !== update.id && target?.revision !== current.id,
  );
  // A partition that was raised at the last moment can hold new pods back from a rollout that is being finalized.
  const isResting =
    ['Rolling', 'BetweenBatches', 'Complete'].includes(rollout.stage) ||
    (rollout.stage === 'Finalizing' && hasPartition(strategy));
  if (groups.some(isShort) || isAbandoned || !isResting) {
    if (scene.paused) return { state: 'Paused', reason: 'Paused', message: `${progress}; the rollout is paused` };
    return { state: 'Reconciling', reason: 'Progressing', message: progress };
  }
  if (rollout.stage === 'Complete')
    return { state: 'Ready', reason: 'Complete', message: `${progress}${proof(fleet, scene)}` };
  const [reason, field] =
    lastAllowedBatch(strategy) < lastBatch(strategy) && rollout.batch >= lastAllowedBatch(strategy)
      ? ['AtBatchPartition', 'batchPartition']
      : ['AtPartition', 'partition'];
  return { state: 'Ready', reason, message: `${progress}${proof(fleet, scene)}; ${field} holds the rest back` };
}

function aftermath(findings: Findings, wait: Wait | undefined, scene: Scene): string {
  const current = describeRevision(scene.current);
  if (isRollingBack(findings, scene)) return `Rolling back to ${current}${wait ? `; ${wait.message}` : ''}`;
  const state = scene.strategy.failurePolicy === 'Pause' ? 'The rollout is paused' : `The pods are back on ${current}`;
  return `${state}. Change the content or the effect, or set the annotation ${RETRY_ANNOTATION} to a new value`;
}

/** Says of hot updates whether the apps were seen to take them. A pod that started on the files needs no proof. */
function proof({ members }: Fleet, scene: Scene): string {
  const reloaded = members.filter(
    ({ target, move, confirmed }) =>
      move &&
      confirmed &&
      target?.revision === scene.update.id &&
      ['PostHook', 'HotUpdate'].includes(target.effect.type),
  );
  if (reloaded.length === 0) return '';
  const verified = countOf(reloaded, ({ confirmed }) => confirmed?.verified);
  return verified === reloaded.length
    ? ' (reload verified)'
    : ` (reload not verified on ${reloaded.length - verified}: only delivered)`;
}
