export { agentsOf, isAgent } from '../agents.ts';
export { allContainers, envValue } from '../pod.ts';
