import { podKeys, type PodKeys } from '@configmapset/api';
import type { Pod } from '@configmapset/kube';
import { decodeTarget, type Target } from '@configmapset/protocol';
import { Agent } from './agent.ts';
import { qualityOf, type Quality } from './revisions.ts';

/** How long a flaw takes to show. */
const FUSE_MS = 1500;
const CRASHES_AFTER_MS: Partial<Record<Quality, number>> = { invalid: 0, crashing: FUSE_MS, crashingLate: 12_000 };

/** One set's files in one pod: its agent, and what the app has made of them. */
export class Mount {
  readonly set: string;
  readonly keys: PodKeys;
  readonly agent = new Agent();
  /** The ids of the targets that have truly taken effect. */
  readonly achieved = new Set<string>();
  /** What the pod's annotation says, which the agent may not have seen yet. */
  target?: Target;
  /** The revision that the app's newest instance has read. */
  loaded?: string;
  /** When the app dies of what it has read, and when it turns unready. */
  crashesAt = Infinity;
  unreadyAt = Infinity;
  /** When the agent's probe last passed. */
  agentReadyAt = -Infinity;

  constructor(set: string) {
    this.set = set;
    this.keys = podKeys(set);
  }

  get hasAchievedTarget(): boolean {
    return this.target !== undefined && this.achieved.has(this.target.id);
  }

  load(revision: string | undefined, now: number, how: 'start' | 'reload', isSensitive: boolean): void {
    if (how === 'reload' && revision === this.loaded) return;
    this.loaded = revision;
    let quality = qualityOf(revision);
    if (quality === 'crashingOnSome') quality = isSensitive ? 'crashing' : 'good';
    this.crashesAt = now + (CRASHES_AFTER_MS[quality] ?? Infinity);
    if (quality === 'neverReady' && how === 'start') this.unreadyAt = now;
    else this.unreadyAt = quality === 'unready' ? now + FUSE_MS : Infinity;
  }

  noteAchievement(appRuns: boolean): void {
    const { target, phase } = this.agent;
    if (target && phase === 'Applied' && (!appRuns || this.loaded === target.revision)) this.achieved.add(target.id);
  }
}

const decoded = new Map<string, Target | undefined>();
const MAX_DECODED = 2000;

/** Nothing where the annotation is empty or garbled. */
export function targetOf({ metadata }: Pod, keys: PodKeys): Target | undefined {
  const json = metadata.annotations?.[keys.target];
  if (!json) return undefined;
  if (!decoded.has(json)) {
    if (decoded.size >= MAX_DECODED) decoded.clear();
    try {
      decoded.set(json, decodeTarget(json));
    } catch {
      decoded.set(json, undefined);
    }
  }
  return decoded.get(json);
}
