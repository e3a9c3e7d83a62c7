import { isDeepStrictEqual } from 'node:util';
import { configMapSets, type ConfigMapSet, type ConfigMapSetStatus } from '@configmapset/api';
import type { Notice } from '@configmapset/core/rollout';
import type { Context } from '../context.ts';
import type { Waker } from './waker.ts';

/**
 * Counts and messages are merged. Within these bounds, a write follows the last by ten times what that one took, and
 * ten times what sets now wait for a pass: under a backlog, the API server's time goes to the rollouts.
 */
const MIN_INTERVAL_MS = 250;
const MAX_INTERVAL_MS = 30_000;
const COST_FACTOR = 10;
const RECHECK_MS = 1000;

const OUTCOMES: Record<string, string> = {
  RolloutStarted: 'started',
  RolloutComplete: 'completed',
  RevisionFailed: 'failed',
};

/** The one place where a set's status is written. */
export class StatusWriter {
  readonly #context: Context;
  readonly #waker: Waker;
  #last = { at: -Infinity, tookMs: 0 };

  constructor(context: Context, waker: Waker) {
    this.#context = context;
    this.#waker = waker;
  }

  /** Fails with 409 unless `set` is the stored version. Returns the set as it is stored afterwards. */
  async write(set: ConfigMapSet, wanted: ConfigMapSetStatus, notices: readonly Notice[]): Promise<ConfigMapSet> {
    const { client, caches, events, metrics, log } = this.#context;
    const status = asStored(wanted);
    if (isDeepStrictEqual(status, set.status)) return set;
    const startedAt = performance.now();
    const waitMs = this.#last.at + this.#intervalMs() - startedAt;
    if (waitMs > 0 && !isMomentous(set.status, status)) {
      // The backlog may be gone long before the interval has passed.
      this.#waker.after(Math.min(waitMs, Math.max(RECHECK_MS, this.#waker.lagMs())));
      return set;
    }

    const patch = [
      { op: 'replace', path: '/metadata/resourceVersion', value: set.metadata.resourceVersion },
      { op: 'add', path: '/status', value: status },
    ];
    const { metadata } = await client.patch(configMapSets, set.metadata, patch, {
      type: 'json',
      subresource: 'status',
      // The spec may take a megabyte, and the precondition proves that it has not changed.
      metadataOnly: true,
      urgent: true,
    });
    const now = performance.now();
    this.#last = { at: now, tookMs: now - startedAt };
    const stored = { ...set, metadata, status };
    caches.sets.record(stored);

    for (const notice of notices) {
      const { reason, message } = notice;
      events.record(configMapSets, set, notice);
      log.info({ namespace: metadata.namespace, set: metadata.name, reason }, message);
      if (OUTCOMES[reason]) metrics.rollouts.inc({ outcome: OUTCOMES[reason] });
    }
    return stored;
  }

  #intervalMs(): number {
    const costMs = this.#last.tookMs + this.#waker.lagMs();
    return Math.min(Math.max(MIN_INTERVAL_MS, costMs * COST_FACTOR), MAX_INTERVAL_MS);
  }
}

/** Whether the change is one that pod writes, the webhook or a waiting pipeline depend on. */
export function isMomentous(before: ConfigMapSetStatus | undefined, after: ConfigMapSetStatus): boolean {
  const gist = (status: ConfigMapSetStatus = {}): unknown =>
    asStored([
      [status.observedGeneration, status.observedSources, status.rollingState, status.rollout],
      [status.currentRevision, status.updateRevision, status.startRevision],
      [status.currentCustomVersion, status.updateCustomVersion],
      status.conditions?.map((condition) => condition.status),
    ]);
  return !isDeepStrictEqual(gist(before), gist(after));
}

/** Without the fields that are undefined. */
function asStored<T>(value: T): T {
  return JSON.parse(JSON.stringify(value)) as T;
}
