import { isGood } from './app.ts';
import { fleet } from './fleet.ts';
import { History } from './referee/history.ts';
import { causeOf, causes } from './referee/requests.ts';
import { longestOutage } from './referee/service.ts';
import type { Outcome } from './run.ts';

export function table(rows: readonly (readonly (string | number)[])[]): string {
  const [head = [], ...body] = rows;
  return [head, head.map(() => '---'), ...body].map((row) => `| ${row.join(' | ')} |`).join('\n');
}

/** What a run did and saw, as Markdown. */
export function summarize({ seed, trace, struck, seconds, retries }: Outcome): string {
  const history = new History(trace);
  const tally = [...Map.groupBy(struck.toSorted(), (name) => name)].map(([name, all]) => `${name} ${all.length}`);
  const outages = history.managed.map((pod) => longestOutage(pod, history)).map(({ from, to }) => to - from);
  const run = table([
    ['What', 'Measured'],
    ['Seed', seed],
    ['Faults', `${struck.length} in ${Math.round(seconds.faults)} s: ${tally.join(', ')}`],
    ['Pods', `${history.pods.length}, of which ${history.pods.filter((pod) => pod.bypassed).length} on the originals`],
    [
      'Seen',
      `${trace.journal.length} lines of the journal, ${trace.questions} listings, ${trace.sets.length} statuses`,
    ],
    ['Gaps in the watch of pods', trace.gaps.length - 1],
    ['Longest that a pod was out of service', `${Math.round(Math.max(0, ...outages) / 1000)} s`],
    ['Convergence after the last fault', `${Math.round(seconds.convergence)} s, with ${retries} retries`],
  ]);

  const apps = fleet.map(({ name }) => {
    const edits = trace.edits.filter(({ app }) => app === name);
    const current = new Set(trace.sets.flatMap((set) => (set.app === name && set.currentRevision) || []));
    const failed = trace.failedRequests.filter(({ app }) => app === name).map((each) => causeOf(each, history));
    const counts = causes.map((cause) => failed.filter((each) => each === cause).length);
    const bad = edits.filter(({ content }) => !isGood(content));
    return [name, edits.length, bad.length, current.size, trace.requests[name] ?? 0, ...counts];
  });
  const head = ['App', 'Edits', 'Bad', 'Became current', 'Requests', ...causes.map((cause) => `Failed by ${cause}`)];
  return `${run}\n\n${table([head, ...apps])}`;
}
