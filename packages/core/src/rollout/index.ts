export { agentsOf, isAgent, type Agents } from '../agents.ts';
export { allContainers, envValue, hasFinished, isLive, listNames, ownerOf, runsToCompletion } from '../pod.ts';
export { conditionsOf } from './conditions.ts';
export { memberOf, type Member } from './member.ts';
export type { Answer, Cause, GateBody, Notice, Observation, Question, Revision } from './observation.ts';
export { plan, type Plan } from './plan.ts';
export { patchOf, type PodWrite } from './pod-patch.ts';
export type { Move, PodRecord, Step } from './record.ts';
export { trimNode, trimPod } from './trim.ts';
