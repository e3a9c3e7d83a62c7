import { findCondition, type Condition, type ConfigMapSet } from '@configmapset/api';
import type { Cause } from './observation.ts';

/** How the set stands, in one word and one sentence. `Paused` is none of kstatus's three. */
export interface Verdict extends Cause {
  state: 'Ready' | 'Reconciling' | 'Stalled' | 'Paused';
}

const MAX_MESSAGE_LENGTH = 2048;
const ALL_INJECTED = { reason: 'AllInjected', message: 'every matching pod has an agent' };

export function conditionsOf(
  set: ConfigMapSet,
  verdict: Verdict,
  injectionGap: Cause | undefined,
  now: number,
): Condition[] {
  const condition = (type: string, holds: boolean, { reason, message }: Cause): Condition => {
    const status = holds ? 'True' : 'False';
    const before = findCondition(set.status, type);
    const since = before?.status === status ? before.lastTransitionTime : undefined;
    return {
      type,
      status,
      reason,
      message: message.slice(0, MAX_MESSAGE_LENGTH),
      observedGeneration: set.metadata.generation,
      lastTransitionTime: since ?? new Date(now).toISOString().replace(/\.\d+Z$/, 'Z'),
    };
  };
  const abnormal = (type: Verdict['state']): Condition =>
    verdict.state === type
      ? condition(type, true, verdict)
      : condition(type, false, { reason: verdict.reason, message: '' });
  return [
    condition('Ready', verdict.state === 'Ready', verdict),
    abnormal('Reconciling'),
    abnormal('Stalled'),
    condition('Injected', !injectionGap, injectionGap ?? ALL_INJECTED),
  ];
}
