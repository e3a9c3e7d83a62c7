import type { ConfigMapSet } from '@configmapset/api';
import type { Pod } from '@configmapset/kube';
import type { Files } from '@configmapset/protocol';
import type { Version } from './app.ts';
import { isRunning, type Volumes } from './node-view.ts';
import { PodHistory, type PodState, type Span, stateOf } from './pod-history.ts';

/** How long a controller with a dead watch may go on counting a pod that is gone. */
const STALE_MS = 60_000;
/** How far a lapse may lie from its cause, as seen through probes, kubelet and an API server that restarts. */
const LAG_MS = 15_000;
/** A pod that serves and has been unready for less than this is not down: a new kubelet reports that of many. */
const READINESS_FLAP_MS = 2000;
const MAX_OUTAGE_MS = 180_000;

type Rule = 'true status' | 'bounded blast' | 'whole files' | 'always fixable' | 'no collateral';

interface Lapse {
  pod: PodHistory;
  at: number;
  what: 'turned unready' | 'failed a request';
}

/**
 * Holds the product to its promises, by what goes on in the pods. It shares no logic with the controller, and takes
 * the set's status and the pods' records only as claims to check. Tell it of the volumes before each other event.
 */
export class Referee {
  readonly breaches = new Set<string>();
  readonly figures = { confirmations: 0, statuses: 0, completions: 0, mostTaken: 0, mostOnBad: 0, longestOutageMs: 0 };
  readonly #maxUnavailable: number;
  readonly #now: () => number;
  /** By revision. */
  readonly #versions = new Map<string, Version>();
  readonly #pods = new Map<string, PodHistory>();
  /** Pods that served until the controller touched them, and are not back. A hot update only puts one `at risk`. */
  readonly #taken = new Map<PodHistory, 'at risk' | 'out'>();
  readonly #sizes: { size: number; until: number }[] = [];
  readonly #lapses: Lapse[] = [];
  /** Faults that may make a pod unready, or every pod. */
  readonly #disruptions: (Span & { pod?: PodHistory })[] = [];
  /** Pods that a claim has left out. That is a breach unless they turn out to have been deleted before it. */
  #leftOut: { pod: PodHistory; resourceVersion: number; claim: string }[] = [];
  #set: ConfigMapSet | undefined;

  constructor(maxUnavailable: number, now = () => performance.now()) {
    this.#maxUnavailable = maxUnavailable;
    this.#now = now;
  }

  /** Before the version is applied, and again before its partition is lowered. */
  expect(version: Version): void {
    this.#versions.set(version.revision, version);
  }

  /** A fault is about to make this pod unready, or without a UID every pod. Returns the way to mark its end. */
  expectDisruption(uid?: string): () => void {
    const pod = uid === undefined ? undefined : this.#history(uid);
    const disruption = { pod, from: this.#now(), to: Infinity };
    this.#disruptions.push(disruption);
    // An agent that is killed may run its hook again.
    if (pod) pod.causesToLoad++;
    return () => void (disruption.to = this.#now());
  }

  sawVolumes(uid: string, { files, journal, appRan }: Volumes): void {
    const pod = this.#history(uid);
    const name = pod.state?.name ?? uid;
    for (const line of journal.slice(pod.journalLines).filter((each) => each !== 'stop')) {
      const loaded = this.#versions.values().find((version) => line.endsWith(` ${version.name}`));
      if (loaded) pod.sawRunning(loaded.revision);
      else this.#breach('whole files', `the app of ${name} found no version: "${line}"`);
      if (loaded?.quality === 'good') pod.loads++;
    }
    pod.journalLines = Math.max(pod.journalLines, journal.length);

    const whole = files && this.#versions.values().find((version) => areEqual(version.files, files));
    if (whole && !isRunning(journal)) pod.sawRunning(whole.revision);
    // Before an app starts and after it ends, kubelet may be making or removing the volume.
    if (!whole && appRan) this.#breach('whole files', `..data of ${name} leads to no complete revision`);
  }

  sawPod(object: Pod, isGone = false): void {
    const pod = this.#history(object.metadata.uid ?? '');
    const before = pod.state;
    const after = { ...stateOf(object), ...(isGone && { live: false, ready: false }) };
    const flapped =
      before?.confirmed && !before.ready && !after.ready && after.steadyMs < READINESS_FLAP_MS && !pod.inExpectedOutage;
    this.#advance(pod, after);
    if (before && after.live) this.#checkBlast(pod, flapped ? { ...before, ready: true } : before, after);
  }

  /** After a gap in the watch. Nobody can tell in which order these came about, so no move is blamed on anyone. */
  sawAllPods(objects: readonly Pod[]): void {
    this.#taken.clear();
    const present = new Set(objects.map(({ metadata }) => this.#history(metadata.uid ?? '')));
    for (const pod of this.#live()) {
      if (pod.state && !present.has(pod)) this.#advance(pod, { ...pod.state, live: false, ready: false });
    }
    for (const object of objects) this.#advance(this.#history(object.metadata.uid ?? ''), stateOf(object));
  }

  sawSet(set: ConfigMapSet, afterGap = false): void {
    const before = this.#set;
    this.#set = set;
    const { updateRevision = '', currentRevision = '', updatedReplicas = 0 } = set.status ?? {};
    this.figures.statuses++;
    const recent = [...this.#pods.values()].filter(({ endedAt }) => endedAt > this.#now() - STALE_MS);
    const updated = recent.filter((pod) => pod.hasEverRun(updateRevision)).length;
    if (updatedReplicas > updated) {
      const version = this.#nameOf(updateRevision);
      this.#breach('true status', `${updatedReplicas} pods count as updated to ${version}, and ${updated} are`);
    }

    if (!before?.status?.currentRevision || before.status.currentRevision === currentRevision) return;
    this.figures.completions++;
    const claim = `${this.#nameOf(currentRevision)} became current`;
    for (const pod of afterGap ? [] : this.#live()) {
      if (pod.readySince > Number(before.metadata.resourceVersion) || pod.hasEverRun(currentRevision)) continue;
      this.#leftOut.push({ pod, resourceVersion: Number(set.metadata.resourceVersion), claim });
    }
  }

  /** Nothing for a request that failed. */
  sawAnswer(uid: string, answer: string | undefined): void {
    const pod = this.#history(uid);
    if (answer === undefined) return void this.#lapses.push({ pod, at: this.#now(), what: 'failed a request' });
    const version = this.#versions.values().find(({ name }) => name === answer);
    if (!version) this.#breach('whole files', `${pod.state?.name} answered "${answer}", which is no version`);
  }

  /** Judges what only hindsight can. */
  conclude(): void {
    for (const { pod, at, what } of this.#lapses) {
      const disruptions = this.#disruptions.filter(
        (disruption) => what === 'turned unready' && (disruption.pod ?? pod) === pod,
      );
      if ([...pod.expectedOutages, ...disruptions].some(({ from, to }) => at > from - LAG_MS && at < to + LAG_MS))
        continue;
      this.#breach('no collateral', `${pod.state?.name} ${what} with no hold, bad config or fault to explain it`);
    }
    for (const { state, loads, causesToLoad } of this.#pods.values()) {
      if (state && loads > causesToLoad)
        this.#breach('no collateral', `${state.name} loaded its config ${loads} times, with cause for ${causesToLoad}`);
    }
    for (const pod of this.#live()) this.#checkOutage(pod);
  }

  #advance(pod: PodHistory, after: PodState): void {
    const before = pod.state;
    const now = this.#now();
    if (before?.live !== after.live) this.#sizes.push({ size: this.#live().length, until: now });
    pod.state = after;
    if (!after.live) pod.endedAt = Math.min(pod.endedAt, now);
    pod.readySince = after.ready ? Math.min(pod.readySince, after.resourceVersion) : Infinity;
    this.#checkOutage(pod);
    pod.outOfServiceSince = after.live && !pod.isInService() ? Math.min(pod.outOfServiceSince, now) : Infinity;

    const isBad = this.#isBad(pod);
    // A bad version is cause for the return from it.
    if (after.target.id !== before?.target.id) pod.causesToLoad += isBad ? 2 : 1;
    if (before?.ready && !after.ready) this.#lapses.push({ pod, at: now, what: 'turned unready' });
    const outage = pod.expectedOutages.at(-1);
    const mayBeUnavailable = !after.live || after.target.hold || isBad;
    if (!outage || (mayBeUnavailable && !pod.inExpectedOutage)) pod.expectedOutages.push({ from: now, to: Infinity });
    else if (!mayBeUnavailable && pod.inExpectedOutage && pod.isSettled()) outage.to = now;
    const onBad = this.#live().filter((each) => this.#isBad(each)).length;
    this.figures.mostOnBad = Math.max(this.figures.mostOnBad, onBad);

    this.#checkClaims(pod, before, after);
  }

  #checkClaims(pod: PodHistory, before: PodState | undefined, after: PodState): void {
    if (after.confirmed && !(before?.confirmed && before.target.id === after.target.id)) {
      this.figures.confirmations++;
      const version = this.#nameOf(after.target.revision);
      if (pod.hasTaken(after)) pod.sawConfirmed(after);
      else this.#breach('true status', `${after.name} was confirmed on ${version} before its app had it`);
    }
    const due = this.#leftOut.filter(({ resourceVersion }) => resourceVersion < after.resourceVersion);
    this.#leftOut = this.#leftOut.filter((each) => !due.includes(each));
    for (const { pod: other, claim, resourceVersion } of due) {
      if (other.readySince < resourceVersion) this.#breach('true status', `${claim} without ${other.state?.name}`);
    }
  }

  /** A pod that a fault had taken down is not the controller's doing, whatever it then writes to it. */
  #checkBlast(pod: PodHistory, before: PodState, after: PodState): void {
    for (const [other] of this.#taken) {
      if (!other.state?.live || other.isSettled()) this.#taken.delete(other);
      else if (other.isInService()) this.#taken.set(other, 'at risk');
    }
    if (after.target.revision !== before.target.revision) this.#checkPartition(after.target.revision);

    const isHeld = pod.isInService(before) && after.target.hold === true;
    const wasSettled = pod.isInService(before) && before.confirmed;
    const isMoved = wasSettled && after.target.id !== before.target.id;
    if (!isHeld && !isMoved) return;
    this.#taken.set(pod, isHeld ? 'out' : 'at risk');
    const taken = [...this.#taken].filter(([, how]) => wasSettled || how === 'out').map(([{ state }]) => state?.name);
    this.figures.mostTaken = Math.max(this.figures.mostTaken, taken.length);
    if (taken.length > this.#maxUnavailable)
      this.#breach('bounded blast', `${taken.join(', ')} are out at once; maxUnavailable is ${this.#maxUnavailable}`);
  }

  #checkPartition(revision: string): void {
    const live = this.#live();
    const sizes = this.#sizes.filter(({ until }) => until > this.#now() - STALE_MS).map(({ size }) => size);
    const allowed = Math.max(live.length, ...sizes) - (this.#versions.get(revision)?.partition ?? 0);
    const moved = live.filter(({ state }) => state?.target.revision === revision).length;
    if (moved > allowed)
      this.#breach('bounded blast', `${moved} pods have ${this.#nameOf(revision)}; the partition allows ${allowed}`);
  }

  #checkOutage({ state, outOfServiceSince }: PodHistory): void {
    const outageMs = this.#now() - outOfServiceSince;
    this.figures.longestOutageMs = Math.max(this.figures.longestOutageMs, outageMs);
    if (outageMs > MAX_OUTAGE_MS)
      this.#breach('always fixable', `${state?.name} was out of service for over ${MAX_OUTAGE_MS / 1000} s`);
  }

  #history(uid: string): PodHistory {
    const pod = this.#pods.get(uid) ?? new PodHistory();
    this.#pods.set(uid, pod);
    return pod;
  }

  #live(): PodHistory[] {
    return [...this.#pods.values()].filter(({ state }) => state?.live);
  }

  #isBad({ state }: PodHistory): boolean {
    return this.#versions.get(state?.target.revision ?? '')?.quality !== 'good';
  }

  #nameOf(revision: string): string {
    return this.#versions.get(revision)?.name ?? revision;
  }

  #breach(rule: Rule, message: string): void {
    this.breaches.add(`${rule}: ${message}`);
  }
}

function areEqual(expected: Files, found: Files): boolean {
  return (
    expected.size === found.size &&
    [...found].every(([name, bytes]) => expected.has(name) && Buffer.compare(bytes, expected.get(name) ?? bytes) === 0)
  );
}
