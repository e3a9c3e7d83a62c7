import {
  isApiError,
  type KubeClient,
  type KubeObject,
  pause,
  type Pod,
  type Resource,
  resources,
  type WatchEvent,
} from '@configmapset/kube';
import { isReady } from '../support/pods.ts';
import { httpGet } from '../support/requests.ts';
import { configMapSets } from '../support/sets.ts';
import { readVolumes } from './node-view.ts';
import type { Referee } from './referee.ts';

const VOLUMES_MS = 100;
const REQUEST_MS = 25;

interface Follower<T> {
  onList: (objects: T[]) => void;
  onEvent: (event: WatchEvent<T>) => void;
}

/** Tells the referee what goes on in one namespace. It uses bare watches, since the informer is under test. */
export class Observer {
  readonly figures = { readings: 0, requests: 0, gaps: 0 };
  readonly #client: KubeClient;
  readonly #namespace: string;
  readonly #referee: Referee;
  readonly #stopping = new AbortController();
  readonly #running: Promise<PromiseSettledResult<void>[]>;
  #pods = new Map<string, Pod>();

  constructor(client: KubeClient, namespace: string, referee: Referee) {
    this.#client = client;
    this.#namespace = namespace;
    this.#referee = referee;
    this.#running = Promise.allSettled([this.#followPods(), this.#followSet(), this.#sample(), this.#askApps()]);
  }

  /** Throws if any part had ended early, since all that it missed would pass for good. */
  async stop(): Promise<void> {
    this.#stopping.abort();
    for (const part of await this.#running) if (part.status === 'rejected') throw part.reason;
  }

  #followPods(): Promise<void> {
    return this.#follow(resources.pods, {
      onList: (pods) => {
        this.#pods = new Map(pods.map((pod) => [pod.metadata.name, pod]));
        this.#referee.sawAllPods(pods);
      },
      onEvent: ({ type, object }) => {
        if (type === 'DELETED') this.#pods.delete(object.metadata.name);
        else this.#pods.set(object.metadata.name, object);
        this.#referee.sawPod(object, type === 'DELETED');
      },
    });
  }

  #followSet(): Promise<void> {
    return this.#follow(configMapSets, {
      onList: (sets) => sets.forEach((set) => this.#referee.sawSet(set, true)),
      onEvent: ({ object }) => this.#referee.sawSet(object),
    });
  }

  async #follow<T extends KubeObject>(resource: Resource<T>, follower: Follower<T>): Promise<void> {
    const { signal } = this.#stopping;
    const scope = { namespace: this.#namespace, signal };
    let resourceVersion = '';
    const onEvent = (event: WatchEvent<T>): void => {
      resourceVersion = event.object.metadata.resourceVersion ?? resourceVersion;
      this.#readVolumes();
      if (event.type !== 'BOOKMARK') follower.onEvent(event);
    };
    while (!signal.aborted) {
      try {
        if (!resourceVersion) {
          const list = await this.#client.list(resource, scope);
          resourceVersion = list.resourceVersion;
          this.#readVolumes();
          follower.onList(list.items);
        }
        await this.#client.watch(resource, { ...scope, resourceVersion, timeoutSeconds: 60, onEvent });
      } catch (error) {
        if (!isApiError(error)) throw error;
        if (error.code === 410) {
          resourceVersion = '';
          this.figures.gaps++;
        } else await pause(100, signal);
      }
    }
  }

  async #sample(): Promise<void> {
    const { signal } = this.#stopping;
    while (!signal.aborted) {
      this.#readVolumes();
      await pause(VOLUMES_MS, signal);
    }
  }

  #readVolumes(): void {
    for (const [uid, volumes] of readVolumes()) {
      this.#referee.sawVolumes(uid, volumes);
      this.figures.readings++;
    }
  }

  /** Asks the Ready pods in turn, and never waits for one, as it may just have been deleted. */
  async #askApps(): Promise<void> {
    const { signal } = this.#stopping;
    for (let turn = 0; !signal.aborted; turn++) {
      const ready = [...this.#pods.values()].filter(isReady);
      const pod = ready[turn % ready.length];
      if (pod) void this.#ask(pod);
      await pause(REQUEST_MS, signal);
    }
  }

  async #ask(pod: Pod): Promise<void> {
    this.figures.requests++;
    this.#referee.sawAnswer(pod.metadata.uid ?? '', await httpGet(pod).catch(() => undefined));
  }
}
