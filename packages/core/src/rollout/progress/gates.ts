import { shortHash, type Gate } from '@configmapset/api';
import { batchAt } from '../../limits.ts';
import type { PlanContext } from '../context/context.ts';
import type { Query } from '../context/observation.ts';
import { iso } from '../context/time.ts';
import type { Progress, RolloutState } from './state.ts';

/** Asks the first gate of this type that has not agreed. Returns nothing once they all have. */
export function askGates(type: Gate['type'], rollout: RolloutState, context: PlanContext): Progress | undefined {
  const { attempt, batch, gatesPassed } = rollout;
  const gates = gatesOf(type, batch, context);
  // Release 0.1.0 stores only how many have agreed.
  const gatesAgreed = rollout.gatesAgreed ?? gates.slice(0, gatesPassed).map(gateId);
  const gate = gates.find((each) => !gatesAgreed.includes(gateId(each)));
  if (!gate) return undefined;

  const key = ['gate', attempt, batch, JSON.stringify(gate)].join('/');
  const result = context.queryResults.get(key);
  if (result?.kind === 'agreed') {
    const agreed = [...gatesAgreed, gateId(gate)];
    return { rollout: { ...rollout, gatesAgreed: agreed, gatesPassed: agreed.length, gateSince: undefined } };
  }

  // The gate may have been added by the last edit, and must not inherit the time that another has used up.
  const isEdited = context.set.status?.observedGeneration !== context.set.metadata.generation;
  const gateSince = (isEdited ? undefined : rollout.gateSince) ?? iso(context.now);
  const until = Date.parse(gateSince) + context.progressDeadlineMs;
  const message = `gate ${gate.name} (${type}) has not agreed${result?.kind === 'trouble' ? `: ${result.message}` : ''}`;
  if (context.now >= until)
    return { rollout: { ...rollout, failure: { reason: 'ProgressDeadlineExceeded', message } } };

  const { name: set, namespace } = context.set.metadata;
  const { id: revision, customVersion } = context.update;
  const body = { set, namespace, revision, customVersion, batch, phase: type, metadata: gate.metadata ?? {} };
  const query: Query = { kind: 'gate', key, gate, body };
  const waiting = { ...rollout, gateSince, gatesAgreed: gatesPassed > 0 ? gatesAgreed : undefined };
  return { rollout: waiting, queries: [query], waits: [{ reason: 'AwaitingGate', message, until }] };
}

function gatesOf(type: Gate['type'], batch: number, { strategy }: PlanContext): Gate[] {
  const gates: Gate[] = [
    ...(strategy.rolloutPlan?.rolloutWebhooks ?? []),
    ...(batchAt(strategy, batch).batchRolloutWebhooks ?? []),
  ];
  return gates.filter((gate) => gate.type === type);
}

/** A gate is known by what it is asked and not by its place in the list, which the user may edit at any time. */
function gateId({ name, url, method, metadata = {} }: Gate): string {
  return shortHash(JSON.stringify([name, url, method, Object.entries(metadata).sort(([a], [b]) => (a < b ? -1 : 1))]));
}
