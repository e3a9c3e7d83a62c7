// What tools that hold no key can tell about a set. It is for display: no decision of the controller rests on it.
export { batchAt, batchTotal, lastAllowedBatch, lastBatch, partitionQuota, scaled } from '../rollout/partition.ts';
export { peekPod, type PodPeek } from './peek.ts';
export { unseenAnnotation } from './unseen.ts';
