import { findCondition, podKeys } from '@configmapset/api';
import type { Pod } from '@configmapset/kube';
import { isReady } from '../support/pods.ts';
import { APP } from './app.ts';

/** One version of a pod's object. */
export interface PodState {
  name: string;
  resourceVersion: number;
  live: boolean;
  ready: boolean;
  /** Since Ready last changed, by kubelet's word. */
  steadyMs: number;
  target: { id: string; revision: string; hold?: boolean };
  /** The controller's word that the pod has taken its target. */
  confirmed: boolean;
}

export function stateOf(pod: Pod): PodState {
  const { name, resourceVersion, deletionTimestamp, annotations = {} } = pod.metadata;
  const keys = podKeys(APP);
  const record = JSON.parse(annotations[keys.record] ?? 'null') as { confirmed?: object } | null;
  const ready = findCondition(pod.status, 'Ready');
  return {
    name,
    resourceVersion: Number(resourceVersion),
    live: !deletionTimestamp,
    ready: isReady(pod),
    steadyMs: Date.now() - Date.parse(ready?.lastTransitionTime ?? ''),
    target: JSON.parse(annotations[keys.target] ?? '{}') as PodState['target'],
    confirmed: record ? record.confirmed !== undefined : pod.status?.phase === 'Running',
  };
}

export interface Span {
  from: number;
  to: number;
}

/** All that has been seen of one pod, through the API server and from the node. */
export class PodHistory {
  /** Absent until the API server has shown the pod. */
  state: PodState | undefined;
  /** The resourceVersion at which it last turned Ready. */
  readySince = Infinity;
  endedAt = Infinity;
  outOfServiceSince = Infinity;
  journalLines = 0;
  /** How often the app has loaded a good version, and how often it had cause to. */
  loads = 0;
  causesToLoad = 0;
  /** When it was starting, held, on a bad version, or ending. */
  readonly expectedOutages: Span[] = [];
  /** The revisions that the app has run, or would have if it had started then, in order. */
  readonly #ran: string[] = [];
  /** Where in `#ran` the last confirmed target was met. */
  #confirmedAt = 0;

  get inExpectedOutage(): boolean {
    return (this.expectedOutages.at(-1)?.to ?? Infinity) === Infinity;
  }

  sawRunning(revision: string): void {
    if (this.#ran.at(-1) !== revision) this.#ran.push(revision);
  }

  hasEverRun(revision: string): boolean {
    return this.#ran.includes(revision);
  }

  /** News from the API server is older than that from the node, so the pod may have moved on since. */
  hasTaken({ target }: PodState): boolean {
    return this.#ran.includes(target.revision, this.#confirmedAt);
  }

  /** After this, an earlier stay on a revision no longer counts for a target that returns to it. */
  sawConfirmed({ target }: PodState): void {
    this.#confirmedAt = this.#ran.indexOf(target.revision, this.#confirmedAt);
  }

  isInService(state = this.state): boolean {
    return state !== undefined && state.ready && !state.target.hold;
  }

  isSettled(state = this.state): boolean {
    return state !== undefined && this.isInService(state) && this.hasTaken(state);
  }
}
