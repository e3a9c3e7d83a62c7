import { once } from 'node:events';
import {
  concerns,
  Pacer,
  sourceId,
  trimWorkload,
  type Workload,
  type WorkloadObject,
} from '@configmapset/core/triggers';
import { Informer, keyOf, WorkQueue } from '@configmapset/kube';
import type { TriggerContext } from './context.ts';
import { WORKLOAD_KINDS } from './kinds.ts';
import { Reconciler, type ReconcilerDeps } from './reconciler.ts';
import { SourceDigests } from './source-digests.ts';

/** Restarts opted-in workloads when their ConfigMaps or Secrets change, until `leadership` aborts. */
export async function runTriggers(given: TriggerContext, leadership: AbortSignal): Promise<void> {
  if (leadership.aborted) return;
  // Keep one key while leading: a new key is noticed only by reconciling every workload, as a new leader does.
  const context = { ...given, key: given.key };
  const ended = once(leadership, 'abort');
  const { client, settings, serves, log } = context;
  const digests = new SourceDigests(context);
  const pacer = new Pacer(settings.restartsPerMinute);
  const kinds = WORKLOAD_KINDS.map((kind): ReconcilerDeps => {
    const trim = (object: WorkloadObject): Workload | undefined => {
      const { namespace = '' } = object.metadata;
      const reloader = settings.reloaderAnnotations && !settings.reloaderIgnoredNamespaces.includes(namespace);
      return serves(namespace) ? trimWorkload(object, reloader) : undefined;
    };
    return { context, kind, digests, pacer, informer: new Informer(client, kind.resource, { trim, log }) };
  });

  for (const { kind, informer } of kinds) context.watched(kind.resource.plural, informer);
  // Before its index is whole, every source would seem to be missing.
  await Promise.race([digests.synced, ended]);
  await Promise.all(kinds.map((deps) => followKind(deps, ended)));
}

async function followKind(deps: ReconcilerDeps, ended: Promise<unknown>): Promise<void> {
  const { context, kind, informer } = deps;
  const reconcilers = new Map<string, Reconciler>();
  const queue: WorkQueue = new WorkQueue({
    work: async (key, signal) => {
      const [namespace, name = ''] = key.split('/');
      const workload = informer.get(namespace, name);
      let reconciler = reconcilers.get(key);
      if (reconciler?.uid !== workload?.metadata.uid) {
        reconciler?.close();
        reconciler = workload && new Reconciler(workload.metadata.uid ?? '', deps);
        if (reconciler) reconcilers.set(key, reconciler);
        else reconcilers.delete(key);
      }
      const requeueAfterMs = workload && (await reconciler?.reconcile(workload, signal));
      if (requeueAfterMs !== undefined) queue.addAfter(key, requeueAfterMs);
    },
    onError: (error, workload, failures) => {
      context.metrics.errors.inc();
      const fields = { kind: kind.resource.kind, workload, failures, error: String(error) };
      context.log.warn(fields, "Cannot follow a workload's triggers, and will try again");
    },
  });

  informer.onChange((before, after) => {
    const workload = after ?? before;
    if (!workload) return;
    if (before && after) reconcilers.get(keyOf(workload.metadata))?.onWorkloadUpdate(before, after);
    queue.add(keyOf(workload.metadata));
  });
  const unsubscribe = context.sources.onChange((sourceKind, before, after) => {
    const { namespace = '', name = '' } = (after ?? before)?.metadata ?? {};
    const id = sourceId(sourceKind, name);
    for (const workload of informer.list(namespace)) if (concerns(workload, id)) queue.add(keyOf(workload.metadata));
  });
  informer.start();

  await ended;
  unsubscribe();
  await Promise.all([queue.stop(), informer.stop()]);
  for (const reconciler of reconcilers.values()) reconciler.close();
}
