import type { Condition, ConfigMapSet } from '@configmapset/api';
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
    const before = set.status?.conditions?.find((other) => other.type === type && other.status === status);
    return {
      type,
      status,
      reason,
      message: message.slice(0, MAX_MESSAGE_LENGTH),
      observedGeneration: set.metadata.generation,
      lastTransitionTime: before?.lastTransitionTime ?? new Date(now).toISOString().replace(/\.\d+Z$/, 'Z'),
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

/** "pod a", "pods a, b", "pods a, b, c and 4 more". */
export function listNames(names: readonly string[], shown = 3): string {
  const more = names.length > shown ? ` and ${names.length - shown} more` : '';
  return `${names.length === 1 ? 'pod' : 'pods'} ${names.toSorted().slice(0, shown).join(', ')}${more}`;
}
