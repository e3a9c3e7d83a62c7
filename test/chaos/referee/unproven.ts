// Promise 7.
import { isGood, SOAK_MS, versionIn } from '../app.ts';
import type { Content, Disturbance } from '../trace.ts';
import { type Breach, covers, type History, instant, LAG_MS, type PodHistory } from './history.ts';

/** An app that watches its files loads them a little after its soak has begun. */
const SLACK_MS = 1000;
/** A pod that has been down for this long may follow a canary that was down too. */
const DOWN_MS = 30_000;
/** About twice what the probes, the verdict and the way back take together. */
const ROLLBACK_MS = 25_000;
const STEADY_MS = 600_000;
/** What a pod that was not steady is given to come back in: 30 s or more. */
const READY_TIMEOUT_MS = 45_000;

export function* nothingUnprovenSpreads(history: History): Generator<Breach> {
  const { edits, sets, revisions } = history.trace;
  const isRevision = new Set(Object.values(revisions));
  for (const [app, all] of Map.groupBy(history.managed, (pod) => pod.app.name)) {
    yield* bypasses(all, history);
    for (const pod of all) yield* keptBad(pod, history);
    const pods = all.filter((pod) => !pod.bypassed);
    const hadNoChoice = new Set(pods.filter((pod) => lackedFallback(pod, history)));
    const first = edits.find((edit) => edit.app === app)?.content;
    const contents = new Set(pods.flatMap(({ stints }) => stints.map(({ content }) => content)));
    for (const content of contents)
      if (content !== first && isRevision.has(content)) yield* spread(content, pods, hadNoChoice);

    const everCurrent = new Set([first]);
    for (const { at, currentRevision } of sets.filter((state) => state.app === app)) {
      const content = history.contentOf(currentRevision);
      if (!content || everCurrent.has(content)) continue;
      everCurrent.add(content);
      if (!isProven(content, pods, at)) yield { at, message: `${content} became current unproven` };
    }
  }
}

function* spread(content: Content, pods: readonly PodHistory[], hadNoChoice: Set<PodHistory>): Generator<Breach> {
  const takers = pods.flatMap((pod) => {
    const at = pod.stints.find((stint) => stint.content === content)?.from;
    return at === undefined || (hadNoChoice.has(pod) && pod.stints[0]?.from === at) ? [] : { pod, at };
  });
  for (const { pod, at } of takers) {
    if (content.startsWith('invalid')) yield { at, message: `${content} got past its preflight to ${pod.name}` };
    if (isProven(content, pods, at) || wasDown(pod, at)) continue;
    // A canary whose node is lost is given up, and another is picked.
    const exposed = takers
      .filter((each) => each.at <= at && covers(each.pod.life, at) && each.pod.hadAt(at) === content)
      .filter((each) => !each.pod.isFaulted({ from: each.at, to: at }, /^node/));
    if (exposed.length > 1 && exposed.some((each) => each.pod === pod))
      yield { at, message: `${content} reached ${exposed.map((each) => each.pod.name).join(' and ')} unproven` };
  }
}

/** A canary that is scaled away passes its time on, so the pods' times add up. */
function isProven(content: Content, pods: readonly PodHistory[], at: number): boolean {
  const stints = pods.flatMap((pod) => pod.stints).filter((stint) => stint.content === content && stint.from < at);
  return (
    isGood(content) && stints.reduce((sum, { from, to }) => sum + Math.min(to, at) - from, 0) >= SOAK_MS - SLACK_MS
  );
}

function wasDown(pod: PodHistory, at: number): boolean {
  return (
    pod.spansWhere(({ ready }) => !ready).some(({ from, to }) => from < at - DOWN_MS && to >= at) &&
    pod.stints.some(({ from }) => from < at)
  );
}

/** A pod that served gets its old version back, unless a fault or the next edit comes first. */
function* keptBad(pod: PodHistory, history: History): Generator<Breach> {
  const { edits, endedAt } = history.trace;
  for (const [index, { from, content }] of pod.stints.entries()) {
    if (pod.bypassed || isGood(content) || !isGood(pod.stints[index - 1]?.content ?? '')) continue;
    const due = from + ROLLBACK_MS + (wasSteady(pod, from, history) ? 0 : READY_TIMEOUT_MS);
    const latest = edits.findLast(({ app, at }) => app === pod.app.name && at < due);
    const isCalm =
      !pod.isFaulted({ from, to: due }) && !history.isDisturbed(due, mayStopController, due - from + LAG_MS);
    if (isCalm && latest?.content === content && due < Math.min(pod.life.to, endedAt) && pod.hadAt(due) === content)
      yield { at: due, message: `${content} was not taken back from ${pod.name}` };
  }
}

/** It comes from the current revision, has been Ready on that since its last bad one, and no fault has felled it of late. */
function wasSteady(pod: PodHistory, at: number, history: History): boolean {
  const isRecent = (time: number): boolean => time < at && time > at - STEADY_MS;
  const set = history.trace.sets.findLast((state) => state.app === pod.app.name && state.at <= at);
  const lastBad = pod.badSpans().findLast(({ to }) => to < at);
  const hasRecovered =
    !lastBad ||
    pod.states.some(
      ({ at: time, ready, target }) =>
        ready && lastBad.to <= time && time < at && target?.revision === set?.currentRevision,
    );
  return (
    hasRecovered &&
    pod.hadAt(at - 1) === history.contentOf(set?.currentRevision) &&
    !pod.spansWhere(({ ready }) => ready).some(({ to }) => isRecent(to) && pod.isFaulted(instant(to)))
  );
}

function mayStopController({ kind }: Disturbance): boolean {
  return /^(webhook|api|node|kubelet|drain)/.test(kind);
}

/** It was created while the copy of the current revision was gone, so there was only the update to start it on. */
function lackedFallback({ app, life }: PodHistory, history: History): boolean {
  const set = history.trace.sets.findLast((state) => state.app === app.name && state.at <= life.from);
  const wasLeaderless = (at: number): boolean => history.isDisturbed(at + LAG_MS, mayStopController, 2 * LAG_MS);
  const current = versionIn(history.contentOf(set?.currentRevision) ?? '');
  return history.isDisturbed(
    life.from,
    (each) => each.kind === 'copy' && each.version === current && wasLeaderless(each.from),
    0,
  );
}

/** The one exception to the promise holds only while the API server may have found no replica. */
function* bypasses(pods: readonly PodHistory[], history: History): Generator<Breach> {
  for (const { name, bypassed, life } of pods) {
    const isExcused = history.isDisturbed(life.from, (each) => each.kind !== 'drain' && mayStopController(each));
    if (bypassed && !isExcused)
      yield { at: life.from, message: `${name} started on the originals, with the webhook up` };
  }
}
