// Promises 4 and 5: pods stay in service, and come back to it.
import { type Breach, covers, type History, instant, LAG_MS, type PodHistory, type Span } from './history.ts';

const MAX_OUTAGE_MS = 240_000;

export function* alwaysFixable(history: History): Generator<Breach> {
  for (const pod of history.managed) {
    const outage = longestOutage(pod, history);
    if (outage.to - outage.from > MAX_OUTAGE_MS)
      yield { at: outage.from, message: `${pod.name} was out of service for over ${MAX_OUTAGE_MS / 1000} s` };
  }
}

/** Counted from the end of the last fault on the pod or its node. */
export function longestOutage(pod: PodHistory, { trace }: History): Span {
  const outages = pod
    .spansWhere(({ live, ready }) => live && !ready)
    .map((span) => {
      const to = Math.min(span.to, trace.endedAt);
      const faults = pod.faults.filter(({ from }) => from < to);
      return { from: Math.min(to, Math.max(span.from, ...faults.map((fault) => fault.to))), to };
    });
  return outages.reduce((a, b) => (b.to - b.from > a.to - a.from ? b : a), instant(0));
}

export function* noCollateral(history: History): Generator<Breach> {
  const failures = Map.groupBy(
    history.trace.answers.filter(({ files }) => !files),
    ({ uid }) => uid,
  );
  for (const pod of history.managed) {
    const expected = [...pod.spansWhere(({ live, target }) => !live || target?.hold === true), ...pod.badSpans()];
    const isExpected = (at: number): boolean => expected.some((span) => covers(span, at, LAG_MS));
    for (const { to: at } of pod.spansWhere(({ ready }) => ready)) {
      if (at < Infinity && !isExpected(at) && !pod.isFaulted(instant(at)))
        yield { at, message: `${pod.name} turned unready with no update, bad config or fault to explain it` };
    }
    for (const { at } of failures.get(pod.uid) ?? []) {
      if (!isExpected(at) && !pod.isFaulted({ from: at, to: at + LAG_MS }, /^node/))
        yield { at, message: `${pod.name} failed a request with no update, bad config or lost node to explain it` };
    }
    yield* needlessLoads(pod);
    if (wasReplacedNeedlessly(pod, history))
      yield { at: pod.life.to, message: `${pod.name} was replaced with no cause` };
  }
}

/**
 * A pod that has been given another revision in between may be restarted on its way back. And kubelet may start an app
 * that has crashed on the new files, just before the update's own hook or restart reaches it. That is no harm in a
 * reload, nor in a restart while the pod is still out of service.
 */
function* needlessLoads(pod: PodHistory): Generator<Breach> {
  const loads = pod.journal.filter(({ what }) => what !== 'stop');
  for (const [index, { at, content, what }] of loads.entries()) {
    const before = loads[index - 1];
    if (before?.content !== content || pod.badSpans().some((span) => covers(span, at))) continue;
    const revivedAt = pod.badSpans().findLast(({ to }) => to <= before.at)?.to ?? -Infinity;
    const hasServed = pod.spansWhere(({ ready }) => ready).some(({ from, to }) => from < at && to > revivedAt);
    const isFirstHook = what === 'reload' && before.what === 'start' && before.at === revivedAt;
    if (at < revivedAt + LAG_MS && (isFirstHook || !hasServed)) continue;
    const since = pod.states.filter((state) => state.at > before.at - LAG_MS && state.at <= at + LAG_MS);
    const revisions = new Set([pod.stateAt(before.at), ...since].map((state) => state?.target?.revision));
    if (revisions.size === 1 && !pod.isFaulted({ from: before.at, to: at }, /^(agent|node)/))
      yield { at, message: `${pod.name} loaded ${content} again, with no cause` };
  }
}

/** It came after the last edit, ran that, which had become current, and nothing was wrong with it or its fellows. */
function wasReplacedNeedlessly(pod: PodHistory, history: History): boolean {
  const { life, app } = pod;
  const { edits, sets } = history.trace;
  const edit = edits.findLast((each) => each.app === app.name && each.at <= life.to);
  const set = sets.findLast((each) => each.app === app.name && each.at < life.to - LAG_MS);
  if (life.to === Infinity || !edit || edit.at > life.from || pod.isFaulted(instant(life.to))) return false;
  if (pod.hadAt(life.to) !== edit.content || history.contentOf(set?.currentRevision) !== edit.content) return false;
  const mendsOthers = history.podsOf(app.name).some((other) => other.bypassed && other.life.to > life.from);
  return (
    !mendsOthers &&
    !history.isDisturbed(life.to, (each) => each.kind === 'scaling' && each.app === app.name, MAX_OUTAGE_MS)
  );
}
