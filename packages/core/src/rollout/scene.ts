import {
  ABORT_ANNOTATION,
  RETRY_ANNOTATION,
  shortHash,
  type ConfigMapSet,
  type Rollout,
  type UpdateStrategy,
} from '@configmapset/api';
import { effectOf } from './effect.ts';
import type { Observation, Revision } from './observation.ts';

/** The observation, with what every part of the planner derives from it. */
export interface Scene extends Observation {
  strategy: UpdateStrategy;
  current: Revision;
  attempt: string;
  /** No pod may start on its way, except in a rollback. */
  paused: boolean;
}

export function sceneOf(observation: Observation): Scene {
  const { set, update } = observation;
  const { currentRevision = update.id, currentCustomVersion } = set.status ?? {};
  return {
    ...observation,
    strategy: set.spec.updateStrategy,
    current: currentRevision === update.id ? update : { id: currentRevision, customVersion: currentCustomVersion },
    attempt: attemptOf(set, update.id),
    paused: set.spec.updateStrategy.paused || set.metadata.deletionTimestamp !== undefined,
  };
}

/** Keys are sorted, so that neither an API server nor a release of ours can make a new attempt by reordering them. */
export function attemptOf({ spec, metadata }: ConfigMapSet, revision: string): string {
  const parts = [revision, effectOf(spec.effectPolicy), metadata.annotations?.[RETRY_ANNOTATION] ?? ''];
  const sorted = (_key: string, value: unknown): unknown =>
    typeof value === 'object' && value !== null && !Array.isArray(value)
      ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
      : value;
  return shortHash(JSON.stringify(parts, sorted), 12);
}

/** The memory of the present attempt: what status holds, or a fresh one. */
export function recallRollout({ set, attempt, current, update, strategy }: Scene): Rollout {
  const before = set.status?.rollout;
  const abort = before?.abort === set.metadata.annotations?.[ABORT_ANNOTATION] ? before?.abort : undefined;
  const rollout: Rollout =
    before?.attempt === attempt
      ? before
      : {
          attempt,
          stage: current.id === update.id ? 'Complete' : 'Initializing',
          batch: 0,
          gatesPassed: 0,
          canary: { passed: false },
          successors: before?.successors,
        };
  const needsNoCanary = rollout.stage === 'Complete' || strategy.canarySoakSeconds === 0;
  return { ...rollout, abort, canary: needsNoCanary ? { passed: true } : rollout.canary };
}

export function iso(time: number): string {
  return new Date(time).toISOString();
}

export function describeRevision({ id, customVersion }: Revision): string {
  return customVersion ? `${id} (${customVersion})` : id;
}
