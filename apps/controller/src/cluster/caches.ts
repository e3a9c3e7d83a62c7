import { configMapSets, SET_KEY, type ConfigMapSet, type WorkloadRef } from '@configmapset/api';
import { listsCopies } from '@configmapset/core/adoption';
import { trimNode, trimPod } from '@configmapset/core/rollout';
import { optedInWorkloadOf, type OptedInWorkload, type WorkloadObject } from '@configmapset/core/workloads';
import {
  Informer,
  resources,
  type ConfigMap,
  type ControllerRevision,
  type InformerOptions,
  type KubeClient,
  type KubeObject,
  type LimitRange,
  type Log,
  type Metadata,
  type Node,
  type Pod,
  type PodDisruptionBudget,
  type Resource,
  type Service,
  WORKLOAD_RESOURCES,
} from '@configmapset/kube';
import { serves, type Settings } from '../settings.ts';

export type Caches = {
  sets: Informer<ConfigMapSet>;
  /** Those that `PodScope` keeps. */
  pods: Informer<Pod>;
  nodes: Informer<Node>;
  disruptionBudgets: Informer<PodDisruptionBudget>;
  limitRanges: Informer<LimitRange>;
  /** Only which pods they select. */
  services: Informer<Service>;
  /** Only that they exist, and in which version. Content is read when a set needs it. */
  configMaps: Informer<ConfigMap>;
  /** Ours alone, without their files. */
  revisions: Informer<ControllerRevision>;
} & Record<`optedIn${WorkloadRef['kind']}s`, Informer<WorkloadObject, OptedInWorkload>>;

const LAST_APPLIED = 'kubectl.kubernetes.io/last-applied-configuration';
/** For objects that may take a megabyte each. */
const SMALL_PAGE = 50;

/** The informers are not started yet. */
export function createCaches(
  client: KubeClient,
  settings: Settings,
  keepsPod: (pod: Pod) => boolean,
  log: Log,
): Caches {
  const served = <T extends KubeObject>(
    resource: Resource<T>,
    trim: (object: T) => T,
    options: InformerOptions<T> = {},
  ): Informer<T> =>
    new Informer(client, resource, {
      ...options,
      trim: (object) => (serves(settings, object.metadata.namespace) ? trim(object) : undefined),
      log,
    });
  const optedIn = (kind: WorkloadRef['kind']): Informer<WorkloadObject, OptedInWorkload> =>
    new Informer(client, WORKLOAD_RESOURCES[kind], {
      trim: (object) => (serves(settings, object.metadata.namespace) ? optedInWorkloadOf(kind, object) : undefined),
      log,
    });
  return {
    optedInDeployments: optedIn('Deployment'),
    optedInStatefulSets: optedIn('StatefulSet'),
    optedInDaemonSets: optedIn('DaemonSet'),
    sets: served(configMapSets, withoutBookkeeping, { pageSize: SMALL_PAGE }),
    pods: served(resources.pods, trimPod, { keeps: keepsPod }),
    nodes: new Informer(client, resources.nodes, { trim: trimNode, log }),
    disruptionBudgets: served(resources.podDisruptionBudgets, withoutBookkeeping),
    limitRanges: served(resources.limitRanges, withoutBookkeeping),
    services: served(resources.services, ({ metadata: { name, namespace }, spec }) => ({
      metadata: { name, namespace },
      spec: { type: spec?.type, selector: spec?.selector },
    })),
    // Not only the served namespaces: a profile may lie in the control plane's.
    configMaps: new Informer<ConfigMap>(client, resources.configMaps, {
      metadataOnly: true,
      trim: ({ metadata: { name, namespace, uid, resourceVersion, labels } }) => ({
        metadata: { name, namespace, uid, resourceVersion, labels },
      }),
      log,
    }),
    revisions: served(
      resources.controllerRevisions,
      (object) => ({
        metadata: withoutBookkeeping(object).metadata,
        revision: object.revision,
        ...(listsCopies(object) && { data: object.data }),
      }),
      { labelSelector: { matchExpressions: [{ key: SET_KEY, operator: 'Exists' }] }, pageSize: SMALL_PAGE },
    ),
  };
}

function withoutBookkeeping<T extends { metadata: Metadata }>(object: T): T {
  const { managedFields: _managedFields, annotations: all, ...metadata } = object.metadata;
  const { [LAST_APPLIED]: _lastApplied, ...annotations } = all ?? {};
  return { ...object, metadata: { ...metadata, annotations } };
}
