// Holds the product to its promises, by what the apps load and serve. It shares no logic with the controller.
import type { TraceData } from '../trace.ts';
import { boundedBlast } from './bounded-blast.ts';
import { goodNeighbour, noCredentials, wholeFiles } from './files.ts';
import { History, type Rule } from './history.ts';
import { lostRequests } from './requests.ts';
import { alwaysFixable, noCollateral } from './service.ts';
import { trueStatus } from './true-status.ts';
import { nothingUnprovenSpreads } from './unproven.ts';

const promises: Record<string, Rule[]> = {
  'true status': [trueStatus],
  'bounded blast': [boundedBlast],
  'whole files': [wholeFiles],
  'always fixable': [alwaysFixable],
  'no collateral': [noCollateral, lostRequests],
  'no credentials': [noCredentials],
  'nothing unproven spreads': [nothingUnprovenSpreads],
  'a good neighbour': [goodNeighbour],
};

/** Each distinct breach once, with the time of its first showing, in seconds. */
export function judge(trace: TraceData): string[] {
  const history = new History(trace);
  const breaches = Object.entries(promises).flatMap(([promise, rules]) =>
    rules.flatMap((rule) => [...rule(history)]).map(({ at, message }) => ({ at, text: `${promise}: ${message}` })),
  );
  const distinct = Map.groupBy(
    breaches.toSorted((a, b) => a.at - b.at),
    ({ text }) => text,
  );
  return [...distinct].map(([text, [first]]) => `${text} (at ${((first?.at ?? 0) / 1000).toFixed(1)} s)`);
}
