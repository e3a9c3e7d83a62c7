import type { Gate, Rollout } from '@configmapset/api';
import type { Group } from './fleet.ts';
import { isAvailable, isExcused } from './health.ts';
import type { Question } from './observation.ts';
import {
  batchAt,
  batchTotal,
  hasPartition,
  lastAllowedBatch,
  lastBatch,
  partitionQuota,
  quotaOf,
} from './partition.ts';
import { rest, type Progress } from './progress.ts';
import { iso, type Scene } from './scene.ts';
import { runSoak } from './soak.ts';

/** Takes the rollout through the stages of its plan, as far as it can go now. It stops short of `Complete`. */
export function advance(before: Rollout, groups: readonly Group[], scene: Scene): Progress {
  // The plan may have been shortened under the rollout.
  let rollout = { ...before, batch: Math.min(before.batch, lastBatch(scene.strategy)) };
  if (scene.paused) return rest({ ...rollout, gateSince: undefined });
  for (;;) {
    const progress = runStage(rollout, groups, scene);
    const { stage, batch, gatesPassed } = progress.rollout;
    if (stage === rollout.stage && batch === rollout.batch && gatesPassed === rollout.gatesPassed) return progress;
    rollout = progress.rollout;
  }
}

/** Nothing is left to do but to make the update current. */
export function isFinished(rollout: Rollout, groups: readonly Group[], scene: Scene): boolean {
  if (rollout.stage !== 'Finalizing' || rollout.failure || scene.paused) return false;
  return (
    rollout.gatesPassed >= gatesOf('finalize-rollout', rollout, scene).length && batchIsDone(rollout, groups, scene)
  );
}

function runStage(rollout: Rollout, groups: readonly Group[], scene: Scene): Progress {
  const { strategy } = scene;
  const enter = (stage: Rollout['stage'], batch = rollout.batch): Progress =>
    rest({ ...rollout, stage, batch, gatesPassed: 0, gateSince: undefined, soak: undefined });
  const isLast = rollout.batch === lastBatch(strategy);

  switch (rollout.stage) {
    case 'Initializing':
      return askGates('initialize-rollout', rollout, scene) ?? enter('BeforeBatch');
    case 'BeforeBatch':
      if (rollout.batch > lastAllowedBatch(strategy)) return enter('BetweenBatches', rollout.batch - 1);
      return askGates('pre-batch-rollout', rollout, scene) ?? enter('Rolling');
    case 'Rolling':
      return batchIsDone(rollout, groups, scene) ? enter('Soaking') : rest(rollout);
    case 'Soaking':
      return soakBatch(rollout, groups, scene) ?? enter('AfterBatch');
    case 'AfterBatch':
      return askGates('post-batch-rollout', rollout, scene) ?? enter('BetweenBatches');
    case 'BetweenBatches':
      if (isLast) return enter('Finalizing');
      return rollout.batch < lastAllowedBatch(strategy) ? enter('BeforeBatch', rollout.batch + 1) : rest(rollout);
    case 'Finalizing':
      return isLast ? (askGates('finalize-rollout', rollout, scene) ?? rest(rollout)) : enter('BetweenBatches');
    case 'Complete':
      return rest(rollout);
  }
}

function batchIsDone({ batch, canary }: Rollout, groups: readonly Group[], scene: Scene): boolean {
  if (canary.uid !== undefined && !canary.passed) return false;
  const { strategy } = scene;
  // The pods that it holds back may be away for a moment, as in a drain. Their successors must find the old revision current.
  if (batch === lastBatch(strategy) && hasPartition(strategy)) return false;
  // The partition may keep one group short of the batch. That group holds up no other that could go further.
  const othersGoOn = groups.some(({ size }) => partitionQuota(strategy, size) > batchTotal(strategy, batch, size));
  const due = othersGoOn ? quotaOf : batchTotal;
  return groups.every(
    ({ members, vacancies, size, onUpdate }) =>
      vacancies.length === 0 &&
      onUpdate >= due(strategy, batch, size) &&
      members.every(
        (member) =>
          member.target?.revision !== scene.update.id || isAvailable(member, scene) || isExcused(member, scene),
      ),
  );
}

/** Returns nothing once the soak has passed. */
function soakBatch(rollout: Rollout, groups: readonly Group[], scene: Scene): Progress | undefined {
  const { soakSeconds } = batchAt(scene.strategy, rollout.batch);
  if (!soakSeconds || groups.length === 0) return undefined;
  const members = groups.flatMap((group) => group.members);
  const { soak, passed, failure, questions, waits } = runSoak(
    rollout.soak,
    soakSeconds,
    `batch ${rollout.batch}`,
    members,
    scene,
  );
  return passed ? undefined : { rollout: { ...rollout, soak, failure }, questions, waits };
}

function gatesOf(type: Gate['type'], { batch }: Rollout, { strategy }: Scene): Gate[] {
  const gates: Gate[] = [
    ...(strategy.rolloutPlan?.rolloutWebhooks ?? []),
    ...(batchAt(strategy, batch).batchRolloutWebhooks ?? []),
  ];
  return gates.filter((gate) => gate.type === type);
}

/** Returns nothing once every gate of this type has agreed. */
function askGates(type: Gate['type'], rollout: Rollout, scene: Scene): Progress | undefined {
  const gate = gatesOf(type, rollout, scene)[rollout.gatesPassed];
  if (!gate) return undefined;

  const { attempt, batch, gatesPassed } = rollout;
  const key = ['gate', attempt, batch, gatesPassed, JSON.stringify(gate)].join('/');
  const answer = scene.answers.get(key);
  if (answer?.kind === 'agreed') return rest({ ...rollout, gatesPassed: gatesPassed + 1, gateSince: undefined });

  const gateSince = rollout.gateSince ?? iso(scene.now);
  const until = Date.parse(gateSince) + scene.strategy.progressDeadlineSeconds * 1000;
  const message = `gate ${gate.name} (${type}) has not agreed${answer?.kind === 'trouble' ? `: ${answer.message}` : ''}`;
  if (scene.now >= until) return rest({ ...rollout, failure: { reason: 'ProgressDeadlineExceeded', message } });

  const { name: set, namespace } = scene.set.metadata;
  const { id: revision, customVersion } = scene.update;
  const body = { set, namespace, revision, customVersion, batch, phase: type, metadata: gate.metadata ?? {} };
  const question: Question = { kind: 'gate', key, gate, body };
  return {
    rollout: { ...rollout, gateSince },
    questions: [question],
    waits: [{ reason: 'AwaitingGate', message, until }],
  };
}
