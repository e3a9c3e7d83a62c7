// Promise 2.
import { type Breach, covers, type History, instant, LAG_MS, type PodHistory, type Span } from './history.ts';

export function* boundedBlast(history: History): Generator<Breach> {
  for (const pods of Map.groupBy(history.managed, ({ group }) => group).values()) {
    yield* unavailable(pods, history);
    yield* heldBack(pods, history);
  }
}

function* unavailable(group: readonly PodHistory[], history: History): Generator<Breach> {
  const outages = group.flatMap((pod) => outagesOf(pod, group, history).map((span) => ({ ...span, pod })));
  for (const { from, pod } of outages) {
    const out = outages.filter((each) => covers(each, from)).map((each) => each.pod.name);
    const { maxUnavailable } = pod.app;
    if (out.length > maxUnavailable)
      yield { at: from, message: `${out.join(', ')} are out at once; maxUnavailable is ${maxUnavailable}` };
  }
}

/** The times in which a pod that served does not, by no fault's doing and not by its workload's own rollout. */
function outagesOf(pod: PodHistory, group: readonly PodHistory[], history: History): Span[] {
  const { gaps, disturbances } = history.trace;
  const readySpans = pod.spansWhere(({ ready, evicted }) => ready && !evicted);
  return readySpans.flatMap(({ to: from }, index) => {
    const state = pod.stateAt(from);
    if (from === Infinity || !state || (!state.live && !state.evicted)) return [];
    if (pod.isFaulted(instant(from)) || gaps.some((gap) => Math.abs(gap - from) < 1000)) return [];
    // An evicted pod is missed until another serves, or is put on a node that is lost.
    const returns = state.evicted
      ? group.filter(({ life }) => life.from >= from).map(servesOrIsLostAt)
      : [readySpans[index + 1]?.from, pod.life.to, ...pod.faults.map((fault) => fault.from)];
    const scalings = disturbances.filter((each) => each.kind === 'scaling' && each.app === pod.app.name);
    const ends = [
      ...returns,
      ...gaps,
      ...scalings.map((each) => Math.max(each.from, Math.min(from, each.from + LAG_MS))),
    ];
    return { from, to: Math.min(...ends.filter((end) => end !== undefined).filter((end) => end >= from)) };
  });
}

function servesOrIsLostAt({ states, life, faults }: PodHistory): number {
  const losses = faults.filter(({ kind, to }) => kind.startsWith('node') && to > life.from);
  return Math.min(
    states.find(({ ready }) => ready)?.at ?? Infinity,
    ...losses.map(({ from }) => Math.max(from, life.from)),
  );
}

function* heldBack(group: readonly PodHistory[], { trace }: History): Generator<Breach> {
  for (const { at: editedAt, app, content, limit, liftedAt = Infinity } of trace.edits) {
    if (!limit || app !== group[0]?.app.name) continue;
    const loadedAt = (pod: PodHistory): number =>
      pod.stints.find((stint) => stint.content === content)?.from ?? Infinity;
    for (const at of group.map(loadedAt).filter((time) => time < liftedAt)) {
      const moved = group.filter((pod) => covers(pod.life, at) && pod.hadAt(at) === content).length;
      const allowed = 'batch' in limit ? limit.batch : largestSize(group, editedAt - LAG_MS, at) - limit.partition;
      if (moved > allowed) yield { at, message: `${moved} pods of ${group[0].group} have ${content}; ${allowed} may` };
    }
  }
}

function largestSize(group: readonly PodHistory[], from: number, to: number): number {
  const births = group.map(({ life }) => life.from).filter((at) => covers({ from, to }, at));
  return Math.max(...[from, ...births].map((at) => group.filter(({ life }) => covers(life, at)).length));
}
