import { once } from 'node:events';
import { isApiError, keyOf, WorkQueue } from '@configmapset/kube';
import type { Context } from '../context.ts';
import { Reconciler } from './reconciler.ts';
import { followChanges } from './watches.ts';

/** A pass mostly waits for the API server, and a slow one must not keep the other sets waiting. */
const WORKERS = 32;

/** Reconciles every set until the term ends, and returns once no write is under way. */
export async function runSets(context: Context, term: AbortSignal): Promise<void> {
  const { caches, metrics, log } = context;
  const ended = once(term, 'abort');
  const reconcilers = new Map<string, Reconciler>();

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
    reconciler ??= new Reconciler(set, context, {
      now: () => queue.add(key),
      after: (ms) => queue.addAfter(key, ms),
      lagMs: () => queue.lagMs,
    });
    reconcilers.set(key, reconciler);
    await reconciler.reconcile(set);
  }

  const queue: WorkQueue = new WorkQueue({
    work,
    concurrency: WORKERS,
    onDepth: (depth) => metrics.queueDepth.set(depth),
    onError(error, key, failures) {
      const [namespace, set] = key.split('/');
      // Losing a race now and then is how optimistic concurrency works.
      const isRoutine = isApiError(error, 404, 409) && failures < 5;
      const cause = isApiError(error) ? { error: error.message } : { err: error };
      log[isRoutine ? 'debug' : 'error'](
        { namespace, set, failures, ...cause },
        'The pass failed, and will be repeated',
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
  await queue.stop();
  for (const reconciler of reconcilers.values()) reconciler.stop();
}
