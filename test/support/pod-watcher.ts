import { isApiError, type KubeClient, pause, type Pod, resources, type WatchEvent } from '@configmapset/kube';

export interface PodWatcher {
  /** All the pods at first, and after every write to one. A restart of the API server may leave a gap. */
  readonly snapshots: readonly Pod[][];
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
  const snapshots: Pod[][] = [];
  let pods = new Map<string | undefined, Pod>();
  let resourceVersion = '';

  async function list(): Promise<void> {
    const listed = await client.list(resources.pods, scope);
    resourceVersion = listed.resourceVersion;
    pods = new Map(listed.items.map((pod) => [pod.metadata.uid, pod]));
    snapshots.push(listed.items);
  }

  function onEvent({ type, object }: WatchEvent<Pod>): void {
    resourceVersion = object.metadata.resourceVersion ?? resourceVersion;
    if (type === 'BOOKMARK') return;
    if (type === 'DELETED') pods.delete(object.metadata.uid);
    else pods.set(object.metadata.uid, object);
    snapshots.push([...pods.values()]);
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
    history: (name) => [...new Set(snapshots.flat().filter((pod) => pod.metadata.name === name))],
    peak: (condition) =>
      snapshots.reduce((most, each) => Math.max(most, each.filter((pod) => condition(pod)).length), 0),
    async stop() {
      stopping.abort();
      await following;
    },
  };
}
