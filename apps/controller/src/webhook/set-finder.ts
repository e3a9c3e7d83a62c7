import { isConditionTrue, type ConfigMapSet } from '@configmapset/api';
import { LiveReads } from '../cluster/live-reads.ts';
import type { SetIndex } from '../cluster/set-index.ts';
import type { Context } from '../context.ts';
import { waitFor } from './wait.ts';

/** Helm creates a Deployment before its ConfigMapSet. Both waits fit the webhook's time-out of 10 s. */
const WAIT_FOR_SET_MS = 3000;
const WAIT_FOR_REVISION_MS = 7000;
/** Sets that are applied together arrive together, so beside a new one there may be others that the cache lacks. */
const YOUNG_MS = 3000;

/** Finds the sets that select a pod under admission. The cache answers, unless there is reason to doubt it. */
export class SetFinder {
  readonly #index: SetIndex;
  readonly #live: LiveReads<ConfigMapSet>;

  constructor({ caches, setIndex }: Pick<Context, 'caches' | 'setIndex'>) {
    this.#index = setIndex;
    this.#live = new LiveReads(caches.sets, { urgent: true, timeoutMs: WAIT_FOR_REVISION_MS });
  }

  /**
   * Waits briefly for a set to appear, and for each to have a first revision.
   * @param adopters the sets that serve the pod by naming its workload. They are awaited alike, and not returned
   */
  async find(
    namespace: string,
    labels: Record<string, string> = {},
    signal: AbortSignal,
    adopters: () => ConfigMapSet[],
  ): Promise<ConfigMapSet[]> {
    const startedAt = performance.now();
    const selecting = (): ConfigMapSet[] => this.#index.selecting(namespace, labels);
    const cached = [...selecting(), ...adopters()];
    if (cached.length > 0 && !cached.some(mayBeStale)) return selecting();

    await this.#live.refresh(namespace);
    const isSettled = (): boolean => {
      const sets = [...selecting(), ...adopters()];
      return sets.length === 0 ? performance.now() - startedAt >= WAIT_FOR_SET_MS : !sets.some(isUnseen);
    };
    await waitFor(isSettled, { signal, deadline: startedAt + WAIT_FOR_REVISION_MS });
    return selecting();
  }
}

/** The controller has yet to store its first revision, or to say why it cannot. */
function isUnseen({ metadata, status }: ConfigMapSet): boolean {
  return !metadata.deletionTimestamp && !status?.startRevision && status?.observedGeneration !== metadata.generation;
}

function mayBeStale({ metadata, spec, status }: ConfigMapSet): boolean {
  if (!status?.startRevision || metadata.deletionTimestamp) return true;
  if (Date.now() - Date.parse(metadata.creationTimestamp ?? '') < YOUNG_MS) return true;
  // A pod may have been evicted this instant, and its successor must wait for the controller to give it a target.
  const mayEvict =
    ['ReStart', 'Recreate'].includes(spec.effectPolicy.type) ||
    (status.fallback ?? status.rollout?.failure) !== undefined;
  const isAtRest = status.observedGeneration === metadata.generation && isConditionTrue(status, 'Ready');
  return mayEvict && !isAtRest;
}
