import { shortHash, type Gate } from '@configmapset/api';
import { sortedEntries } from '../../json.ts';
import { batchAt } from '../../limits.ts';
import type { PlanContext } from '../context/context.ts';
import type { Query } from '../context/observation.ts';
import { iso } from '../context/time.ts';
import type { Progress, RolloutState } from './state.ts';

const GATE_TYPES: Partial<Record<RolloutState['stage'], Gate['type']>> = {
  Initializing: 'initialize-rollout',
  BeforeBatch: 'pre-batch-rollout',
  AfterBatch: 'post-batch-rollout',
  Finalizing: 'finalize-rollout',
};

export const NO_GATE_ASKED = { gateAsked: undefined, gateSince: undefined };

/** Release 0.1.0 stores only how many gates have agreed. They are named at once, before the list can be edited. */
export function withAgreedGates(rollout: RolloutState, context: PlanContext): RolloutState {
  if (rollout.gatesAgreed || rollout.gatesPassed === 0) return rollout;
  return { ...rollout, gatesAgreed: gatesOf(rollout, context).slice(0, rollout.gatesPassed).map(gateId) };
}

/** Asks the first gate of the present stage that has not agreed. Returns nothing once they all have. */
export function askGates(rollout: RolloutState, context: PlanContext): Progress | undefined {
  const { attempt, batch, gatesAgreed = [] } = rollout;
  const gate = gatesOf(rollout, context).find((each) => !gatesAgreed.includes(gateId(each)));
  if (!gate) return undefined;
  if (!context.window.isOpen) return { rollout: { ...rollout, ...NO_GATE_ASKED } };

  const { type } = gate;
  const key = ['gate', attempt, batch, JSON.stringify(gate)].join('/');
  const result = context.queryResults.get(key);
  if (result?.kind === 'agreed') {
    const agreed = [...gatesAgreed, gateId(gate)];
    return { rollout: { ...rollout, gatesAgreed: agreed, gatesPassed: agreed.length, ...NO_GATE_ASKED } };
  }

  // The gate may have been added by the last edit, and must not inherit the time that another has used up.
  const gateAsked = gateId(gate);
  const isSameGate = (rollout.gateAsked ?? gateAsked) === gateAsked;
  const gateSince = (isSameGate ? rollout.gateSince : undefined) ?? iso(context.now);
  const until = Date.parse(gateSince) + context.progressDeadlineMs;
  const message = `gate ${gate.name} (${type}) has not agreed${result?.kind === 'trouble' ? `: ${result.message}` : ''}`;
  if (context.now >= until)
    return { rollout: { ...rollout, failure: { reason: 'ProgressDeadlineExceeded', message } } };

  const { name: set, namespace } = context.set.metadata;
  const { id: revision, customVersion } = context.update;
  const body = { set, namespace, revision, customVersion, batch, phase: type, metadata: gate.metadata ?? {} };
  const query: Query = { kind: 'gate', key, gate, body };
  return {
    rollout: { ...rollout, gateAsked, gateSince },
    queries: [query],
    waits: [{ reason: 'AwaitingGate', message, until }],
  };
}

function gatesOf({ stage, batch }: RolloutState, { strategy }: PlanContext): Gate[] {
  const gates: Gate[] = [
    ...(strategy.rolloutPlan?.rolloutWebhooks ?? []),
    ...(batchAt(strategy, batch).batchRolloutWebhooks ?? []),
  ];
  return gates.filter((gate) => gate.type === GATE_TYPES[stage]);
}

/** A gate is known by what it is asked and not by its place in the list, which the user may edit at any time. */
function gateId({ name, url, method, metadata = {} }: Gate): string {
  return shortHash(JSON.stringify([name, url, method, sortedEntries(metadata)]));
}
