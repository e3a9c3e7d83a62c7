export { agentsOf, isAgent, type Agents } from '../agents.ts';
export { closedGateNames, closedGates, type Gates } from '../managed-pod/gates.ts';
export { copiesOf, managedPodOf, type ManagedPod } from '../managed-pod/managed-pod.ts';
export type { PodRecord, PodUpdate, Step } from '../managed-pod/record.ts';
export { isInjectedOrAdopted, trimNode, trimPod } from '../managed-pod/trim.ts';
export { allContainers, envValue, hasFinished, isLive, listNames, ownerOf, runsToCompletion } from '../pod.ts';
export { currentRevisionOf } from './context/context.ts';
export type {
  Adoption,
  Cause,
  GateBody,
  ObservedWorkload,
  Overlay,
  PlanEvent,
  PreflightSource,
  Query,
  QueryResult,
  Revision,
  RolloutObservation,
} from './context/observation.ts';
export * from './deprecated.ts';
export type { GateOpening } from './pick/open-gates.ts';
export { planRollout, planWithoutRevision, type RolloutPlan } from './plan.ts';
export { conditionsOf } from './report/conditions.ts';
export { revisionLost } from './report/summary.ts';
export { podPatchOf, type PlannedWrite } from './update/pod-patch.ts';
export type { PodEviction } from './update/update-pods.ts';
export type { WorkloadPatch } from './update/workload-patch.ts';
