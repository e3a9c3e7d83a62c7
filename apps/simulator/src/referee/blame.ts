import type { ConfigMapSetStatus } from '@configmapset/api';
import type { Incident } from '../model/incidents.ts';
import type { SimulatedPod } from '../model/pod.ts';
import { hasBrokenCheck, hasBrokenHook, isGood } from '../model/revisions.ts';
import type { SetView } from './view.ts';
import { Violation } from './violation.ts';

/** What befell a pod this long before its move may reach the controller only afterwards. */
const REPORT_LAG_MS = 15_000;
/** A pod that has been unwell for this long, and left alone, has shown it beyond doubt. */
const CHRONIC_MS = 45_000;
const CHRONIC_KINDS: readonly Incident['kind'][] = ['flapping', 'crashLoop', 'dependencyDown'];

interface Move {
  at: number;
  /** Since when the pod had run, with no set writing its target. */
  previousAt: number;
  /** Something that came before the move may show only after it: an earlier bad revision, or another set's. */
  hasLatentHarm: boolean;
}

/** When a pod has had bad revisions of one set. */
interface BadSpell {
  from: number;
  until: number;
}

/** The opposite of promise 7: a good revision fails only if something befell a pod that could be blamed on it. */
export class Blame {
  readonly #view: SetView;
  /** By revision. */
  readonly #moves = new Map<string, Map<SimulatedPod, Move>>();
  readonly #writtenAt = new Map<SimulatedPod, number>();
  /** By set and pod. */
  readonly #badSpells = new Map<object, BadSpell>();
  readonly #hadBrokenEffect = new Set<string>();
  #attemptSince = 0;

  constructor(view: SetView) {
    this.#view = view;
  }

  /** The pods stay as they are until then. */
  elapse(until: number): void {
    const { pods, now } = this.#view.cluster;
    for (const pod of pods.values()) {
      for (const mount of pod.mounts) {
        if (isGood(mount.loaded) && isGood(mount.target?.revision) && mount.agent.phase !== 'Failed') continue;
        const spell = this.#badSpells.get(mount);
        if (spell && spell.until >= now) spell.until = until;
        else this.#badSpells.set(mount, { from: now, until });
      }
    }
  }

  /** Any set has written a target. */
  sawTarget(pod: SimulatedPod): void {
    this.#writtenAt.set(pod, this.#view.cluster.now);
  }

  /** The set has begun to move the pod to the revision, or the pod was admitted on it. */
  sawMove(pod: SimulatedPod, revision: string): void {
    const { now } = this.#view.cluster;
    const own = this.#view.mountOf(pod);
    const effect = own.target?.effect;
    if (effect && (hasBrokenHook(effect) || hasBrokenCheck(effect))) this.#hadBrokenEffect.add(revision);
    const hasLatentHarm = pod.mounts.some((mount) => {
      const spell = this.#badSpells.get(mount);
      if (mount !== own)
        return !isGood(mount.target?.revision) || (spell !== undefined && spell.until > now - REPORT_LAG_MS);
      // A pod that was waiting for a node has had no time to show the harm.
      const runsSince = Math.max(spell?.from ?? 0, pod.app.firstStartedAt ?? now);
      return spell !== undefined && spell.until > now - REPORT_LAG_MS && runsSince > now - CHRONIC_MS;
    });
    const moves = this.#moves.get(revision) ?? new Map<SimulatedPod, Move>();
    this.#moves.set(revision, moves);
    const move = moves.get(pod);
    const previousAt = Math.max(this.#writtenAt.get(pod) ?? 0, pod.app.firstStartedAt ?? now);
    if (move && move.at >= this.#attemptSince) move.hasLatentHarm ||= hasLatentHarm;
    else moves.set(pod, { at: now, previousAt, hasLatentHarm });
  }

  sawStatus({ rollout, updateRevision = '' }: ConfigMapSetStatus, before: ConfigMapSetStatus | undefined): void {
    const isNewAttempt = rollout?.attempt !== before?.rollout?.attempt;
    if (isNewAttempt) this.#attemptSince = this.#view.cluster.now;
    if (!rollout?.failure || (before?.rollout?.failure && !isNewAttempt) || !isGood(updateRevision)) return;
    const { reason, message } = rollout.failure;
    if (reason === 'Aborted' || this.#hadBrokenEffect.has(updateRevision)) return;
    const { gates, metrics, scheduler, registry } = this.#view.cluster.outages;
    if (reason === 'ProgressDeadlineExceeded' && Math.max(gates, metrics, scheduler, registry) > this.#attemptSince)
      return;
    for (const [pod, move] of this.#moves.get(updateRevision) ?? []) if (this.#couldBeBlamed(pod, move)) return;
    throw new Violation('no false blame', `${updateRevision} failed for nothing that it could have done: ${message}`);
  }

  #couldBeBlamed(pod: SimulatedPod, { at, previousAt, hasLatentHarm }: Move): boolean {
    if (hasLatentHarm) return true;
    // A new pod starts on both sets' revisions at once, so nobody can tell whose did the harm.
    const isNew = pod.createdAt >= this.#attemptSince;
    if (isNew && pod.mounts.some((mount) => mount !== this.#view.mountOf(pod) && this.#badSpells.has(mount)))
      return true;
    return pod.incidents.all.some(({ kind, from, until }) => {
      if (kind === 'pending' || until < at - REPORT_LAG_MS) return false;
      // A live list shows that the pod has flapped, and only the watch of nodes shows why.
      if (kind === 'lostNode') return this.#view.cluster.outages.watches >= from;
      return !CHRONIC_KINDS.includes(kind) || Math.max(from, previousAt) > at - CHRONIC_MS;
    });
  }
}
