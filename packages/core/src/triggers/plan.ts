import type { EventNote } from '@configmapset/kube';
import { withSortedKeys } from '../json.ts';
import { type Change, compare, type Observation } from './comparison.ts';
import { absorbedEvent, blockedEvent, annotationWarnings, tooManySourcesEvent } from './events.ts';
import { type Memory, backOffAfterRemoval, settle } from './memory.ts';
import { RECORD_ANNOTATION, STAMP_ANNOTATION } from './names.ts';
import { decodeRecord, encodeRecord, newRecord, templateId, type TriggerRecord } from './record.ts';
import { MAX_SOURCES } from './selection.ts';
import type { Workload } from './workload.ts';

export type TriggerState = 'current' | 'pending' | 'blocked';

export interface Write {
  /** A merge patch of our own keys, which holds only for the workload as it was observed. */
  patch: object;
  record: TriggerRecord;
  text: string;
  /** Not empty for a restart. */
  causes: Change[];
}

export interface Plan {
  state: TriggerState;
  /** Holds whether or not the write succeeds. */
  memory: Memory;
  write?: Write | undefined;
  /** Whether the plan learns or writes anything. Then it is to be made again from live reads, and not from a cache. */
  commits: boolean;
  /** Whether the template has changed since the record and sources have too, so that `rollout` decides. */
  needsRollout: boolean;
  absorbed: boolean;
  notes: EventNote[];
  /** When to plan again, though nothing should change. */
  requeueAt?: number | undefined;
  /** @deprecated Use `requeueAt`. */
  wakeAt?: number | undefined;
}

/** What to do about one workload that has opted in. */
export function planTriggers(observation: Observation, remembered: Memory, now: number): Plan {
  const { workload, selected, key } = observation;
  if (selected.length > MAX_SOURCES) {
    const notes = [tooManySourcesEvent(selected.length)];
    return { state: 'blocked', memory: remembered, commits: false, needsRollout: false, absorbed: false, notes };
  }
  const memory = backOffAfterRemoval(remembered, workload.stored, now);
  const owner = { uid: workload.metadata.uid ?? '', key };
  const known = memory.record ?? decodeRecord(workload.stored, owner.uid);
  const comparison = compare(observation, known, owner);
  const { changes, absorbed, missing, running, latest, vanished } = comparison;

  const blocked = missing.length > 0 || (workload.paused && changes.length > 0);
  const hasChanges = changes.length + missing.length + Object.keys(vanished).length > 0;
  const settling = hasChanges ? settle(memory.settling, JSON.stringify([latest, missing]), blocked, now) : undefined;
  const waiting = settling !== undefined && now < settling.endsAt;

  // A paused Deployment's template has reached no pod.
  const template = workload.paused && known ? known.template : templateId(workload);
  // A source that is deleted and made again within the wait is compared with what it was.
  const record = newRecord(owner, template, withSortedKeys({ ...running, ...(waiting && vanished) }));
  const text = encodeRecord(record);
  const outdated = text !== workload.stored;

  let write: Write | undefined;
  if (changes.length > 0 && !blocked && !waiting) {
    const stamp = nextStamp(workload.stamp, now);
    write = prepare(workload, newRecord(owner, templateId({ ...workload, stamp }), latest), changes, stamp);
  } else if (outdated && now >= memory.restoreAt) {
    write = prepare(workload, record, []);
  }
  const dueTimes = [...(waiting ? [settling.endsAt] : []), ...(outdated && !write ? [memory.restoreAt] : [])];
  const requeueAt = dueTimes.length > 0 ? Math.min(...dueTimes) : undefined;
  return {
    state: blocked ? 'blocked' : changes.length > 0 ? 'pending' : 'current',
    memory: { ...memory, record, settling, written: memory.written ?? (outdated ? undefined : { text, at: now }) },
    write,
    commits: write !== undefined || !known || text !== encodeRecord(known),
    needsRollout: changes.length > 0 && known?.template !== template,
    absorbed: absorbed.length > 0,
    notes: [
      ...annotationWarnings(observation),
      ...(absorbed.length > 0 ? [absorbedEvent(absorbed)] : []),
      ...(blocked && !waiting ? [blockedEvent(comparison)] : []),
    ],
    requeueAt,
    wakeAt: requeueAt,
  };
}

/** For a workload that has opted out, so that opting in again is first sight. The stamp stays, or it would roll. */
export function releasePatch({ metadata }: Workload): object {
  return { metadata: { resourceVersion: metadata.resourceVersion, annotations: { [RECORD_ANNOTATION]: null } } };
}

/** The stamp and the record go in one write, so that no crash can repeat a restart or lose one. */
function prepare({ metadata }: Workload, record: TriggerRecord, causes: Change[], stamp?: string): Write {
  const text = encodeRecord(record);
  const patch = {
    metadata: { resourceVersion: metadata.resourceVersion, annotations: { [RECORD_ANNOTATION]: text } },
    ...(stamp && { spec: { template: { metadata: { annotations: { [STAMP_ANNOTATION]: stamp } } } } }),
  };
  return { patch, record, text, causes };
}

/** A time and not a hash: content that returns must not bring back a template whose pods still run. */
function nextStamp(last: string | undefined, now: number): string {
  const stamp = new Date(now).toISOString();
  return stamp === last ? new Date(now + 1).toISOString() : stamp;
}
