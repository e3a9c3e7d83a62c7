import {
  isApiError,
  type KubeClient,
  type KubeObject,
  pause,
  type Resource,
  type WatchEvent,
} from '@configmapset/kube';

export interface Follower<T> {
  onList: (objects: T[]) => void;
  onChange: (object: T, isGone: boolean) => void;
}

/** A bare watch that outlasts faults, since the informer is under test. It lists again only where it must. */
export async function follow<T extends KubeObject>(
  client: KubeClient,
  resource: Resource<T>,
  scope: { namespace: string; labelSelector?: string; signal: AbortSignal },
  { onList, onChange }: Follower<T>,
): Promise<void> {
  let resourceVersion = '';
  const onEvent = (event: WatchEvent<T>): void => {
    resourceVersion = event.object.metadata.resourceVersion ?? resourceVersion;
    if (event.type !== 'BOOKMARK') onChange(event.object, event.type === 'DELETED');
  };
  while (!scope.signal.aborted) {
    try {
      if (!resourceVersion) {
        const list = await client.list(resource, scope);
        resourceVersion = list.resourceVersion;
        onList(list.items);
      }
      await client.watch(resource, { ...scope, resourceVersion, timeoutSeconds: 60, onEvent });
    } catch (error) {
      if (!isApiError(error)) throw error;
      if (error.code === 410) resourceVersion = '';
      else await pause(100, scope.signal);
    }
  }
}
