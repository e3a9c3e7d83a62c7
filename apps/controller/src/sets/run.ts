import { once } from 'node:events';
import type { ConfigMapSet } from '@configmapset/api';
import { presetsWith } from '@configmapset/core/presets';
import { isApiError, keyOf, WorkQueue } from '@configmapset/kube';
import { CopySync } from '../adoption/index.ts';
import type { LeaderContext } from '../context.ts';
import { Poller } from '../queries/poller.ts';
import type { Requeue } from '../requeue.ts';
import { RevisionSync } from '../revisions/revision-sync.ts';
import { DisruptionClaims } from './disruption-claims.ts';
import { LastLines } from './last-lines.ts';
import { systemClock } from './ports.ts';
import { sweepPreflights } from './preflight-sweeper.ts';
import { Reconciler } from './reconciler.ts';
import { followChanges } from './watches.ts';

/** A reconcile mostly waits for the API server, and a slow one must not keep the other sets waiting. */
const WORKERS = 32;

/** Reconciles every set until the leadership ends, and returns once no write is under way. */
export async function runSets(context: LeaderContext, leadership: AbortSignal): Promise<void> {
  const { caches, metrics, log } = context;
  const ended = once(leadership, 'abort');
  const reconcilers = new Map<string, Reconciler>();
  const claims = new DisruptionClaims();
  const presets = presetsWith(context.settings.presets);
  const lastLines = new LastLines(context);
  const stopSweeping = sweepPreflights(context);

  function reconcilerFor(set: ConfigMapSet, key: string): Reconciler {
    const requeue: Requeue = {
      now: () => queue.add(key),
      after: (ms) => queue.addAfter(key, ms),
      lagMs: () => queue.lagMs,
    };
    const revisions = set.spec.workloadRef
      ? new CopySync(set, context, requeue)
      : new RevisionSync(set, context, requeue);
    const poller = new Poller(
      { namespace: set.metadata.namespace, selector: context.workloads.selectorOf(set) },
      context,
      requeue,
    );
    return new Reconciler(set, {
      ...context,
      clock: systemClock,
      requeue,
      claims,
      revisions,
      poller,
      presets,
      lastLines,
    });
  }

  async function work(key: string): Promise<void> {
    const [namespace, name = ''] = key.split('/');
    const set = caches.sets.get(namespace, name);
    let reconciler = reconcilers.get(key);
    if (reconciler && reconciler.uid !== set?.metadata.uid) {
      reconciler.stop();
      reconcilers.delete(key);
      reconciler = undefined;
    }
    if (!set) return;
    reconciler ??= reconcilerFor(set, key);
    reconcilers.set(key, reconciler);
    const { requeueAfterMs } = await reconciler.reconcile(set);
    if (requeueAfterMs !== undefined) queue.addAfter(key, requeueAfterMs);
  }

  const queue: WorkQueue = new WorkQueue({
    work,
    concurrency: WORKERS,
    onDepth: (depth) => metrics.queueDepth.set(depth),
    onError(error, key, inARow) {
      const failures = Math.max(inARow, reconcilers.get(key)?.failures ?? 0);
      const [namespace, set] = key.split('/');
      // Losing a race now and then is how optimistic concurrency works.
      const isRoutine = isApiError(error, 404, 409) && failures < 5;
      const cause = isApiError(error) ? { error: error.message } : { err: error };
      log[isRoutine ? 'debug' : 'error'](
        { namespace, set, failures, ...cause },
        'The reconcile failed, and will be repeated',
      );
    },
    onDone({ failed, waitedSeconds, seconds }) {
      metrics.queueSeconds.observe(waitedSeconds);
      metrics.reconcileSeconds.observe({ outcome: failed ? 'error' : 'ok' }, seconds);
    },
  });
  const unfollow = followChanges(context, (key) => queue.add(key));
  for (const { metadata } of caches.sets.list()) queue.add(keyOf(metadata));

  await ended;
  unfollow();
  await Promise.all([queue.stop(), stopSweeping()]);
  for (const reconciler of reconcilers.values()) reconciler.stop();
}
