import { once } from 'node:events';
import type { ConfigMapSet, WorkloadRef } from '@configmapset/api';
import { isCopyHub, isCopyObject, notAdopted, unsupportedKindError } from '@configmapset/core/adoption';
import { closedGateNames, hasFinished, ownerOf } from '@configmapset/core/rollout';
import { refOf, workloadKey } from '@configmapset/core/workloads';
import { isApiError, resources, WorkQueue, type KubeObject, type Pod } from '@configmapset/kube';
import type { LeaderContext } from '../context.ts';
import { serves } from '../settings.ts';
import { Generator } from './generator.ts';
import { Sweeper } from './sweeper.ts';

/** A sweep reads a whole namespace, so the events of this long share one. */
const SWEEP_DELAY_MS = 2000;
const GENERATOR_WORKERS = 8;

/** Makes the sets that annotations ask for, and clears up after sets, until the leadership ends. */
export async function runAdoption(context: LeaderContext, leadership: AbortSignal): Promise<void> {
  if (leadership.aborted) return;
  const ended = once(leadership, 'abort');
  const stops = [startGenerator(context), startSweeper(context)];
  const stopReporting = reportUnsupportedKinds(context);
  await ended;
  stopReporting();
  await Promise.all(stops.map((stop) => stop()));
}

function startGenerator(context: LeaderContext): () => Promise<void> {
  const { caches, workloads } = context;
  const generator = new Generator(context);
  const queue = queueOf(context, "Cannot keep a workload's set", GENERATOR_WORKERS, (key) => {
    const [namespace = '', kind, name = ''] = key.split('/');
    return generator.reconcile(namespace, { kind: kind as WorkloadRef['kind'], name });
  });
  const add = (namespace: string | undefined, ref: WorkloadRef | undefined): void =>
    ref && queue.add(`${namespace}/${workloadKey(ref)}`);
  const addSet = (set: ConfigMapSet | undefined): void => add(set?.metadata.namespace, set?.spec.workloadRef);
  const removals = [
    workloads.onChange((workload) => add(workload.metadata.namespace, refOf(workload))),
    caches.sets.onChange((before, after) => addSet(after ?? before)),
  ];
  for (const workload of workloads.list()) add(workload.metadata.namespace, refOf(workload));
  caches.sets.list().forEach(addSet);
  return () => {
    removals.forEach((remove) => remove());
    return queue.stop();
  };
}

function startSweeper(context: LeaderContext): () => Promise<void> {
  const { caches, sources, settings, workloads } = context;
  const sweeper = new Sweeper(context);
  const queue = queueOf(context, "Cannot clear up a namespace's copies", 2, (namespace) => sweeper.sweep(namespace));
  const add = ({ metadata: { namespace = '' } }: KubeObject): void => {
    if (serves(settings, namespace)) queue.addAfter(namespace, SWEEP_DELAY_MS);
  };
  const addCopy = (object: KubeObject | undefined): void => {
    if (object && (isCopyObject(object.metadata) || isCopyHub(object.metadata))) add(object);
  };
  const addGated = (pod: Pod): void => {
    if (closedGateNames(pod).length > 0) add(pod);
  };
  const removals = [
    sources.onChange((_kind, _before, after) => addCopy(after)),
    caches.sets.onChange((before, after) => before && (!after || after.spec.workloadRef) && add(before)),
    workloads.onChange((workload) => workload.template.auto !== undefined && add(workload)),
    caches.revisions.onChange((before, after) => before?.data && !after && add(before)),
    caches.pods.onChange((before, after) => {
      // The cache keeps a pod's volumes only where they name copies.
      if (before?.spec?.volumes && (!after || hasFinished(after))) add(before);
      else if (after && !before) addGated(after);
    }),
  ];
  sources.list().forEach(addCopy);
  caches.pods.list().forEach(addGated);
  return () => {
    removals.forEach((remove) => remove());
    return queue.stop();
  };
}

/** The controller watches no other kind of workload, so it learns of their annotations from their pods. */
function reportUnsupportedKinds({ caches, events }: LeaderContext): () => void {
  return caches.pods.onChange((before, pod) => {
    const error = pod && !before && unsupportedKindError(pod.metadata);
    if (!error) return;
    const { apiVersion, kind, name, uid } = ownerOf(pod) ?? { ...resources.pods, ...pod.metadata };
    const metadata = { namespace: pod.metadata.namespace, name, uid };
    events.record({ ...resources.pods, apiVersion, kind }, { metadata }, notAdopted(error));
  });
}

/** @param work returns the milliseconds after which to be called again, if any */
function queueOf(
  { log }: LeaderContext,
  complaint: string,
  concurrency: number,
  work: (key: string) => Promise<number | undefined>,
): WorkQueue {
  const queue: WorkQueue = new WorkQueue({
    concurrency,
    async work(key) {
      const requeueAfterMs = await work(key);
      if (requeueAfterMs !== undefined) queue.addAfter(key, requeueAfterMs);
    },
    onError(error, key, failures) {
      const isRoutine = isApiError(error, 404, 409) && failures < 5;
      log[isRoutine ? 'debug' : 'warn']({ key, failures, error: String(error) }, `${complaint}, and will try again`);
    },
  });
  return queue;
}
