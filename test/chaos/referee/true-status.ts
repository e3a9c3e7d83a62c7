// Promise 1. The sets' statuses and the pods' records are only claims, which the apps' journal must bear out.
import { isDeepStrictEqual } from 'node:util';
import type { Content } from '../trace.ts';
import { type Breach, covers, type History, type PodHistory } from './history.ts';

/** How long an app that watches its files may take to notice. */
const NOTICE_MS = 5000;
/** How long a controller with a dead watch may go on counting a pod that is gone. */
const STALE_MS = 60_000;
/** Sets and pods come by different watches, so only a pod that is Ready this long around a claim bears on it. */
const ORDER_MS = 10_000;

export function* trueStatus(history: History): Generator<Breach> {
  for (const pod of history.managed) yield* confirmations(pod, history);
  for (const [app, states] of Map.groupBy(history.trace.sets, (state) => state.app)) {
    const pods = history.podsOf(app);
    const everCurrent = new Set<string | undefined>([undefined]);
    // A status that is merely seen again, as while no controller runs, makes no new claim.
    const claims = states.filter((state, index) => !isDeepStrictEqual({ ...states[index - 1], at: state.at }, state));
    for (const { at, updateRevision, currentRevision, updatedReplicas } of claims) {
      const update = history.contentOf(updateRevision);
      const recent = pods.filter(({ life }) => life.from < at + ORDER_MS && at < life.to + STALE_MS);
      const updated = update ? recent.filter((pod) => hasHad(pod, update, at, history)).length : Infinity;
      if (updatedReplicas > updated)
        yield { at, message: `${updatedReplicas} pods count as updated to ${update}, and ${updated} are` };

      const current = history.contentOf(currentRevision);
      if (everCurrent.has(currentRevision) || !current) continue;
      everCurrent.add(currentRevision);
      const around = { from: at - ORDER_MS, to: at + ORDER_MS };
      for (const pod of recent) {
        const serves = pod
          .spansWhere(({ ready }) => ready)
          .some(({ from, to }) => from < around.from && to > around.to);
        if (serves && !pod.bypassed && !pod.isFaulted(around) && !hasHad(pod, current, at, history))
          yield { at, message: `${current} became current without ${pod.name}` };
      }
    }
  }
}

function* confirmations(pod: PodHistory, history: History): Generator<Breach> {
  // An earlier stay on a revision does not count for a target that returns to it.
  let firstThatCounts = 0;
  for (const [index, { at, target, confirmed }] of pod.states.entries()) {
    const before = pod.states[index - 1];
    const content = history.contentOf(target?.revision);
    if (!confirmed || !content || (before?.confirmed && before.target?.id === target?.id)) continue;
    const stint = pod.stints.findIndex(
      (each, place) => place >= firstThatCounts && each.content === content && each.from <= at,
    );
    if (stint >= 0) firstThatCounts = stint;
    else if (!isAboutToLoad(pod, content, at, history))
      yield { at, message: `${pod.name} was confirmed on ${content} before its app had it` };
  }
}

function hasHad(pod: PodHistory, content: Content, at: number, history: History): boolean {
  if (pod.stints.some((stint) => stint.content === content && stint.from <= at)) return true;
  const wasTold = pod.states.some(
    (state) => state.at < at + ORDER_MS && history.contentOf(state.target?.revision) === content,
  );
  return wasTold && isAboutToLoad(pod, content, at, history);
}

/** An app that is not running, or that watches its files, may have them before its journal says so. */
function isAboutToLoad(pod: PodHistory, content: Content, at: number, history: History): boolean {
  const isRunning = pod.stints.some((stint) => covers(stint, at));
  if (isRunning && !pod.app.watches) return false;
  const next = pod.stints.find(({ from }) => from > at);
  const movedOn = pod.states.find(
    (state) => state.at > at && (!state.live || history.contentOf(state.target?.revision) !== content),
  );
  const stoppedAt = isRunning ? (pod.stints.find((stint) => covers(stint, at))?.to ?? Infinity) : Infinity;
  const decidedAt = Math.min(next?.from ?? Infinity, movedOn?.at ?? Infinity, pod.life.to, stoppedAt);
  if (isRunning && decidedAt > at + NOTICE_MS) return false;
  return next?.from !== decidedAt || next.content === content;
}
