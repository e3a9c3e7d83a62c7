export { describeFaults, type Fault } from '../fault.ts';
export { isRival, validateInCluster, type ClusterFacts } from './cluster-rules.ts';
export { isAllowedUrl } from './gate-hosts.ts';
export { inject, type Injection, type Injected } from './inject.ts';
export type { Review } from './review.ts';
export { settingsSchema, type Settings } from './settings.ts';
export { agentSourceOf, customRefOf, sidecarSetRefOf, type AgentSource } from './sidecar-source.ts';
export { validateSpec } from './spec-rules.ts';
