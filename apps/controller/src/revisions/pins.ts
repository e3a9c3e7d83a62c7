import { findCondition, pinAnnotation, type ConfigMapSet } from '@configmapset/api';
import { findRevision, unknownRevision, type StoredRevision } from '@configmapset/core/revisions';
import type { Cause, ObservedWorkload, Revision } from '@configmapset/core/rollout';
import { describeWorkload, type OptedInWorkload } from '@configmapset/core/workloads';

export interface Pins {
  /** What `targetRevisionName` names. */
  target?: Revision;
  workloads: ObservedWorkload[];
  /** A pin names no stored revision. */
  problem?: Cause;
}

/** Looks up the revisions that the set and its workloads' templates name. */
export function resolvePins(
  set: ConfigMapSet,
  history: readonly StoredRevision[],
  workloads: readonly OptedInWorkload[],
): Pins {
  const pins: Pins = { workloads: [] };
  for (const workload of workloads) {
    const wanted = workload.template.pins[pinAnnotation(set.metadata.name)];
    const pin = wanted ? findRevision(history, wanted)?.id : undefined;
    pins.workloads.push({ ...workload, pin });
    if (!wanted || pin) continue;
    const message = `the template of ${describeWorkload(workload)} is pinned, but ${unknownRevision(history, wanted)}`;
    pins.problem = { reason: 'UnknownRevision', message };
  }

  const wanted = set.spec.targetRevisionName;
  if (!wanted) return pins;
  const pinned = findRevision(history, wanted);
  const customVersion = pinned?.customVersions.includes(wanted) ? wanted : pinned?.customVersions[0];
  const target = pinned ? { id: pinned.id, customVersion } : deletedPin(set);
  return target
    ? { ...pins, target }
    : { ...pins, problem: { reason: 'UnknownRevision', message: unknownRevision(history, wanted) } };
}

/** The pin was resolved before, so its ControllerRevision has been deleted, and is about to be brought back. */
function deletedPin({ metadata, status }: ConfigMapSet): Revision | undefined {
  const stall = findCondition(status, 'Stalled');
  if (!status?.updateRevision || status.observedGeneration !== metadata.generation) return undefined;
  if (stall?.reason === 'UnknownRevision') return undefined;
  return { id: status.updateRevision, customVersion: status.updateCustomVersion };
}
