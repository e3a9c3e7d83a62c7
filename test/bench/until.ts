import { configMapSets, isConditionTrue, type ConfigMapSet } from '@configmapset/api';
import { Informer, type KubeClient, type KubeObject, type Resource } from '@configmapset/kube';

const LIMIT_MS = 15 * 60_000;

/** Waits on a watch, since polling would add its interval to each figure and its load to the cluster. */
export class Observer<T extends KubeObject> implements AsyncDisposable {
  readonly #informer: Informer<T>;

  private constructor(informer: Informer<T>) {
    this.#informer = informer;
  }

  static async of<T extends KubeObject>(
    client: KubeClient,
    resource: Resource<T>,
    namespace: string,
  ): Promise<Observer<T>> {
    const informer = new Informer(client, resource, { namespace }).start();
    await informer.synced;
    return new Observer(informer);
  }

  /** Until the object with this UID meets the condition. */
  until({ metadata: { namespace, name, uid } }: KubeObject, condition: (object: T) => boolean): Promise<void> {
    return new Promise((resolve, reject) => {
      const timer = setTimeout(() => reject(new Error(`${namespace}/${name} never got there.`)), LIMIT_MS).unref();
      const check = (): void => {
        const object = this.#informer.get(namespace, name);
        if (!object || object.metadata.uid !== uid || !condition(object)) return;
        clearTimeout(timer);
        stop();
        resolve();
      };
      const stop = this.#informer.onChange(check);
      check();
    });
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.#informer.stop();
  }
}

export function observeSets(client: KubeClient, namespace: string): Promise<Observer<ConfigMapSet>> {
  return Observer.of(client, configMapSets, namespace);
}

/** Until this version of the set is current on all its pods. */
export function rolledOut(sets: Observer<ConfigMapSet>, applied: KubeObject, pods: number): Promise<void> {
  return sets.until(applied, (set) => {
    const { observedGeneration, updatedReplicas, availableReplicas, rollingState } = set.status ?? {};
    return (
      observedGeneration === applied.metadata.generation &&
      isConditionTrue(set.status, 'Ready') &&
      rollingState === 'rolloutSucceed' &&
      updatedReplicas === pods &&
      availableReplicas === pods
    );
  });
}
