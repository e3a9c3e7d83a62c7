import { faults } from './faults/index.ts';
import type { Outcome } from './run.ts';

/** A Markdown table, and the verdict. */
export function summarize(outcome: Outcome, handOverSeconds: readonly number[]): string {
  const { failures, struck, versions, seen, seconds, traffic } = outcome;
  const tally = (names: readonly string[], among: readonly string[]): string =>
    [...new Set(names)].map((name) => `${name} ${among.filter((each) => each === name).length}`).join(', ');
  const kinds = versions.map(({ quality, effect }) => `${quality} by ${effect}`).toSorted();
  const faultNames = faults.map(({ name }) => name);
  const rows = {
    Faults: `${struck.length} in ${Math.round(seconds.faults)} s: ${tally(faultNames, struck)}`,
    Versions: `${versions.length}, of which ${seen.completions} became current: ${tally(kinds, kinds)}`,
    'Claims checked': `${seen.confirmations} confirmations, ${seen.statuses} states of the set`,
    'Looks at a pod': `${seen.readings} at its files, ${seen.requests} requests`,
    'Gaps in the watches': seen.gaps,
    'Most pods that the controller had out': `${seen.mostTaken}, with maxUnavailable ${outcome.maxUnavailable}`,
    'Most pods on a bad version': seen.mostOnBad,
    'Longest that a pod was out of service': `${Math.round(seen.longestOutageMs / 1000)} s`,
    'Requests through the Service': `${traffic.sent}, of which ${traffic.failed} failed`,
    'Convergence after the last fault': `${Math.round(seconds.convergence)} s, with ${outcome.retries} retries`,
    'Clean hand-overs of leadership': `${handOverSeconds.map((each) => each.toFixed(2)).join(', ')} s`,
  };
  const table = Object.entries(rows).map(([what, figure]) => `| ${what} | ${figure} |`);
  const verdict = failures.length === 0 ? ['No promise was broken.'] : failures.map((failure) => `FAILED ${failure}`);
  return ['| What | Measured |', '|---|---|', ...table, '', ...verdict].join('\n');
}
