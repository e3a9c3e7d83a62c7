import { isDeepStrictEqual } from 'node:util';
import { configMapSets, type ConfigMapSet, type EventReason } from '@configmapset/api';
import type { RolloutPlan } from '@configmapset/core/rollout';
import type { Ports } from './ports.ts';

/**
 * Counts and messages are merged. Within these bounds, a write follows the last by ten times what that one took, and
 * ten times what sets now wait for a worker: under a backlog, the API server's time goes to the rollouts.
 */
const MIN_INTERVAL_MS = 250;
const MAX_INTERVAL_MS = 30_000;
const COST_FACTOR = 10;
const RECHECK_MS = 1000;

const OUTCOMES: Partial<Record<EventReason, string>> = {
  RolloutStarted: 'started',
  RolloutComplete: 'completed',
  RevisionFailed: 'failed',
};

/** The one place where a set's status is written. */
export class StatusWriter {
  readonly #ports: Ports;
  #last = { at: -Infinity, tookMs: 0 };

  constructor(ports: Ports) {
    this.#ports = ports;
  }

  /** Fails with 409 unless `set` is the stored version. Returns the set as it is stored afterwards. */
  async write(set: ConfigMapSet, plan: Pick<RolloutPlan, 'status' | 'statusFirst' | 'events'>): Promise<ConfigMapSet> {
    const { client, caches, events, metrics, log, clock, requeue } = this.#ports;
    const { status } = plan;
    if (isDeepStrictEqual(status, set.status)) return set;
    const startedAt = clock.monotonic();
    const waitMs = this.#last.at + this.#intervalMs() - startedAt;
    if (waitMs > 0 && !plan.statusFirst) {
      // The backlog may be gone long before the interval has passed.
      requeue.after(Math.min(waitMs, Math.max(RECHECK_MS, requeue.lagMs())));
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
    const now = clock.monotonic();
    this.#last = { at: now, tookMs: now - startedAt };
    const stored = { ...set, metadata, status };
    caches.sets.record(stored);

    for (const event of plan.events) {
      const { reason, message } = event;
      events.record(configMapSets, set, event);
      log.info({ namespace: metadata.namespace, set: metadata.name, reason }, message);
      if (OUTCOMES[reason]) metrics.rollouts.inc({ outcome: OUTCOMES[reason] });
    }
    return stored;
  }

  #intervalMs(): number {
    const costMs = this.#last.tookMs + this.#ports.requeue.lagMs();
    return Math.min(Math.max(MIN_INTERVAL_MS, costMs * COST_FACTOR), MAX_INTERVAL_MS);
  }
}
