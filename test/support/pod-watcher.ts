import { isApiError, type KubeClient, pause, type Pod, resources, type WatchEvent } from '@configmapset/kube';

/** All the watched pods as they were at one instant. */
export interface Snapshot {
  /** When the watcher learnt of it, by `performance.now()`. */
  at: number;
  pods: Pod[];
  /** States before this one may be missing, because the API server restarted or etcd was compacted. */
  afterGap: boolean;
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

/** Records every state of a namespace's pods. It uses a bare watch, since the informer is part of what is under test. */
export async function watchPods(client: KubeClient, namespace: string, labelSelector?: string): Promise<PodWatcher> {
  const stopping = new AbortController();
  const scope = { namespace, labelSelector, signal: stopping.signal };
  const snapshots: Snapshot[] = [];
  let pods = new Map<string | undefined, Pod>();
  let resourceVersion = '';

  async function list(): Promise<void> {
    const listed = await client.list(resources.pods, scope);
    resourceVersion = listed.resourceVersion;
    pods = new Map(listed.items.map((pod) => [pod.metadata.uid, pod]));
    snapshots.push({ at: performance.now(), pods: listed.items, afterGap: snapshots.length > 0 });
  }

  function onEvent({ type, object }: WatchEvent<Pod>): void {
    resourceVersion = object.metadata.resourceVersion ?? resourceVersion;
    if (type === 'BOOKMARK') return;
    if (type === 'DELETED') pods.delete(object.metadata.uid);
    else pods.set(object.metadata.uid, object);
    snapshots.push({ at: performance.now(), pods: [...pods.values()], afterGap: false });
  }

  async function follow(): Promise<void> {
    while (!stopping.signal.aborted) {
      try {
        if (!resourceVersion) await list();
        await client.watch(resources.pods, { ...scope, resourceVersion, timeoutSeconds: 60, onEvent });
      } catch (error) {
        if (isApiError(error, 410)) resourceVersion = '';
        await pause(200, stopping.signal);
      }
    }
  }

  await list();
  const following = follow();
  return {
    snapshots,
    history: (name) => [...new Set(snapshots.flatMap((each) => each.pods.filter((pod) => pod.metadata.name === name)))],
    peak: (condition) => snapshots.reduce((most, each) => Math.max(most, each.pods.filter(condition).length), 0),
    async stop() {
      stopping.abort();
      await following;
    },
  };
}
