import { findCondition, podKeys, volumeNames, type PodKeys } from '@configmapset/api';
import type { Container, Pod } from '@configmapset/kube';
import { decodeTarget, ENV, FIRST_TARGET_ID, type Target } from '@configmapset/protocol';
import { agentsOf, isAgent, type Agents } from '../agents.ts';
import { allContainers, envValue, statusOf } from '../pod.ts';
import { decodeRecord, type Move, type PodRecord } from './record.ts';

/** A pod as one set sees it. It follows from the pod alone, so it is worked out once for each version of the pod. */
export interface Member {
  pod: Pod;
  name: string;
  uid: string;
  createdAt: number;
  keys: PodKeys;
  /** Absent where the pod was not injected for this set. */
  agents?: Agents;
  /** The containers that mount the set's files. */
  named: Container[];
  /** Absent where the pod awaits its first, or the annotation is garbled. */
  target?: Target;
  record?: PodRecord;
  move?: Move;
  /** The moves of other sets that serve the pod. */
  otherMoves: Move[];
  /** One of those sets holds the pod out of service, which Ready takes a few seconds to show. */
  heldByOthers: boolean;
  /** It still has the target that it was admitted with, and the controller has never written to it. */
  untouched: boolean;
  /** The run-once agent has published the first files. */
  initialized: boolean;
  confirmed?: PodRecord['confirmed'];
  ready: boolean;
  /** When Ready last changed. */
  readyAt: number;
}

export function memberOf(pod: Pod, set: string, key: Uint8Array): Member {
  const { name, uid = '', annotations = {}, creationTimestamp = '' } = pod.metadata;
  const keys = podKeys(set);
  const injected = agentsOf(pod.spec);
  const agents = injected.get(set);
  const others = [...injected.keys()].filter((other) => other !== set);
  const recordOf = (owner: string): PodRecord | undefined => {
    const json = annotations[podKeys(owner).record];
    return json === undefined ? undefined : decodeRecord(json, { key, set: owner, podUID: uid });
  };

  const target = readTarget(annotations[keys.target]);
  const signed = recordOf(set);
  const record = signed?.target.id === target?.id && signed?.target.revision === target?.revision ? signed : undefined;
  const untouched =
    agents !== undefined &&
    annotations[keys.record] === undefined &&
    target?.id === FIRST_TARGET_ID &&
    target.revision === envValue(agents.init, ENV.firstRevision);

  const createdAt = Date.parse(creationTimestamp);
  const condition = findCondition(pod.status, 'Ready');
  const ready = condition?.status === 'True';
  const initialized = ready || statusOf(pod, agents?.init.name)?.state?.terminated?.exitCode === 0;
  const { files } = volumeNames(set);
  return {
    pod,
    name,
    uid,
    createdAt,
    keys,
    agents,
    named: allContainers(pod.spec).filter(
      (container) => !isAgent(container) && container.volumeMounts?.some((mount) => mount.name === files),
    ),
    target,
    record,
    move: record?.move,
    otherMoves: others.flatMap((other) => recordOf(other)?.move ?? []),
    heldByOthers: others.some((other) => readTarget(annotations[podKeys(other).target])?.hold),
    untouched,
    initialized,
    // The run-once agent succeeds only by publishing the target, and the app starts after it.
    confirmed: untouched && initialized ? { at: createdAt, verified: false } : record?.confirmed,
    ready,
    readyAt: condition?.lastTransitionTime ? Date.parse(condition.lastTransitionTime) : createdAt,
  };
}

function readTarget(json: string | undefined): Target | undefined {
  try {
    return json ? decodeTarget(json) : undefined;
  } catch {
    return undefined;
  }
}
