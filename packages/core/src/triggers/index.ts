export { type Observation, type Rollout, trackRollout } from './comparison.ts';
export { afterWrite, type Memory, newMemory } from './memory.ts';
export { RECORD_ANNOTATION, STAMP_ANNOTATION } from './names.ts';
export { restartNote } from './notes.ts';
export { Pacer } from './pacer.ts';
export { type Plan, planTriggers, releasePatch, type TriggerState, type Write } from './plan.ts';
export { concerns, MAX_SOURCES, selectSources } from './selection.ts';
export { digestSource, type Source, type SourceId, sourceId, type SourceKind, splitId } from './source.ts';
export { trimWorkload, type Workload, type WorkloadObject } from './workload.ts';
