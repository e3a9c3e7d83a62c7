export { agentsOf, allContainers, envValue, isAgent, type Agents } from './agents.ts';
export { conditionsOf, listNames } from './conditions.ts';
export { hasFinished, isLive, memberOf, ownerOf, runsToCompletion, type Member } from './member.ts';
export type { Answer, Cause, GateBody, Notice, Observation, Question, Revision } from './observation.ts';
export { plan, type Plan } from './plan.ts';
export { patchOf, type PodWrite } from './pod-patch.ts';
export type { Move, PodRecord, Step } from './record.ts';
export { trimNode, trimPod } from './trim.ts';
