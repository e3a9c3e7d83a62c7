import { isApiError, type KubeClient, pause, type Pod, resources } from '@configmapset/kube';

/** All the watched pods as they were at one instant. */
export interface Snapshot {
  /** When the watcher learnt of it, by `performance.now()`. */
  at: number;
  pods: Pod[];
}

export interface PodWatcher {
  /** The first state, then one for every write to a pod. */
  readonly snapshots: readonly Snapshot[];
  /** Every state of one pod, in order. */
  history(name: string): Pod[];
  /** The most pods that met a condition at the same instant. */
  peak(condition: (pod: Pod) => boolean): number;
  stop(): Promise<void>;
}

/**
 * Records every state of a namespace's pods. It uses a bare watch and no informer, which may skip states and is
 * part of what is under test. If it cannot resume without a gap, reading its record throws.
 */
export async function watchPods(client: KubeClient, namespace: string, labelSelector?: string): Promise<PodWatcher> {
  const scope = { namespace, labelSelector };
  const first = await client.list(resources.pods, scope);
  const pods = new Map(first.items.map((pod) => [pod.metadata.uid, pod]));
  const snapshots: Snapshot[] = [{ at: performance.now(), pods: first.items }];
  const stopping = new AbortController();
  let { resourceVersion } = first;
  let gap: Error | undefined;

  async function follow(): Promise<void> {
    while (!stopping.signal.aborted && !gap) {
      try {
        await client.watch(resources.pods, {
          ...scope,
          resourceVersion,
          timeoutSeconds: 60,
          signal: stopping.signal,
          onEvent({ type, object }) {
            resourceVersion = object.metadata.resourceVersion ?? resourceVersion;
            if (type === 'BOOKMARK') return;
            if (type === 'DELETED') pods.delete(object.metadata.uid);
            else pods.set(object.metadata.uid, object);
            snapshots.push({ at: performance.now(), pods: [...pods.values()] });
          },
        });
      } catch (cause) {
        if (isApiError(cause, 410)) gap = new Error(`The watcher of ${namespace} has missed some states.`, { cause });
        await pause(200, stopping.signal);
      }
    }
  }

  function record(): Snapshot[] {
    if (gap) throw gap;
    return snapshots;
  }

  const following = follow();
  return {
    get snapshots() {
      return record();
    },
    history: (name) => [...new Set(record().flatMap((each) => each.pods.filter((pod) => pod.metadata.name === name)))],
    peak: (condition) => record().reduce((most, each) => Math.max(most, each.pods.filter(condition).length), 0),
    async stop() {
      stopping.abort();
      await following;
    },
  };
}
