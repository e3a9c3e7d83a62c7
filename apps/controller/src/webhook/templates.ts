import type { ConfigMapSet, WorkloadRef } from '@configmapset/api';
import { workloadStatusOf, type PodOrigin } from '@configmapset/core/admission';
import { ownerOf } from '@configmapset/core/rollout';
import { templateOf, workloadOfPod, type PodIdentity, type Template } from '@configmapset/core/workloads';
import { resources, type CallOptions, type PodTemplate } from '@configmapset/kube';
import { LRUCache } from 'lru-cache';
import type { Context } from '../context.ts';
import { waitFor, type Patience } from './wait.ts';

const KNOWN = { max: 4096, ttl: 60 * 60_000, updateAgeOnGet: true, ttlAutopurge: true };

export interface Origin extends PodOrigin {
  workload: WorkloadRef;
  template: Template;
}

/**
 * Finds the template that a pod under admission was made from. The pod cannot tell: Kubernetes and other injectors have
 * changed it since. Each template is read from its ReplicaSet or ControllerRevision, and kept while pods are made from it.
 */
export class Templates {
  readonly #context: Context;
  readonly #known = new LRUCache<string, Promise<Origin | undefined>>(KNOWN);

  constructor(context: Context) {
    this.#context = context;
  }

  /** Nothing for a pod of any other kind of workload. */
  originOf(namespace: string, pod: PodIdentity): Promise<Origin | undefined> {
    const [workload, owner] = [workloadOfPod(pod), ownerOf({ metadata: pod })];
    if (!workload || !owner) return Promise.resolve(undefined);
    const hash = pod.labels?.['controller-revision-hash'] ?? '';
    const name = { Deployment: owner.name, StatefulSet: hash, DaemonSet: `${owner.name}-${hash}` }[workload.kind];
    const key = [namespace, owner.uid, name].join('/');
    const known = this.#known.get(key);
    if (known || !name) return known ?? Promise.resolve(undefined);

    const reading = this.#read(workload, { namespace, name });
    this.#known.set(key, reading);
    const forget = (): void => void this.#known.delete(key);
    reading.then((origin) => origin ?? forget(), forget);
    return reading;
  }

  /**
   * Holds a pod until its set's status speaks of the workload's present template, or the deadline has passed: only the
   * leader can tell whether a revision comes with a new template.
   * @param find gives the set as the cache has it
   * @param isHopeless says when there is nothing to wait for
   */
  async settledSet(
    namespace: string,
    origin: Origin,
    find: () => ConfigMapSet | undefined,
    isHopeless: (set: ConfigMapSet | undefined) => boolean,
    { signal, deadline }: Patience,
  ): Promise<ConfigMapSet | undefined> {
    const { workloads } = this.#context;
    const speaksOf = (set: ConfigMapSet | undefined, template: string | undefined): boolean =>
      set !== undefined && workloadStatusOf(set, origin)?.templates[0]?.id === template;
    if (speaksOf(find(), origin.templateID)) return find();

    // If the read fails, the cache decides: at worst the pod starts on the current revision, and is moved later.
    await workloads.read(namespace, origin.workload, { signal, urgent: true }).catch(() => undefined);
    const isOver = (): boolean => {
      const [set, workload] = [find(), workloads.get(namespace, origin.workload)];
      return workload?.metadata.uid !== origin.workloadUID || speaksOf(set, workload.template.id) || isHopeless(set);
    };
    await waitFor(isOver, { signal, deadline });
    return find();
  }

  async #read(workload: WorkloadRef, ref: { namespace: string; name: string }): Promise<Origin | undefined> {
    const { client } = this.#context;
    const options: CallOptions = { urgent: true, timeoutMs: 5000 };
    const object =
      workload.kind === 'Deployment'
        ? await client.get(resources.replicaSets, ref, options)
        : await client
            .get(resources.controllerRevisions, ref, options)
            .then((revision) => revision && { ...revision.data, metadata: revision.metadata });
    const owner = object && ownerOf(object);
    const stored = (object as { spec?: { template?: PodTemplate } } | undefined)?.spec?.template;
    if (!stored || owner?.kind !== workload.kind || owner.name !== workload.name) return undefined;
    const template = templateOf(stored);
    return { workload, workloadUID: owner.uid, template, templateID: template.id };
  }
}
