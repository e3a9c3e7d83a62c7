import { ADOPTED_ANNOTATION, AUTO_ANNOTATION, findCondition, type WorkloadRef } from '@configmapset/api';
import type { DaemonSet, Deployment, KubeObject, LabelSelector, StatefulSet } from '@configmapset/kube';
import { scaled } from '../limits.ts';
import { asksForInjection, autoValueOf, templateOf, type Template } from './template.ts';

export type WorkloadObject = Deployment | StatefulSet | DaemonSet;

/** All that sets keep of a Deployment, a StatefulSet or a DaemonSet. */
export interface OptedInWorkload extends KubeObject, Behaviour {
  kind: WorkloadRef['kind'];
  selector: LabelSelector;
  template: Template;
  /** The annotation that adopts is on the workload itself, where it does nothing. */
  hasMisplacedAnnotation: boolean;
  /** It has the annotation {@link ADOPTED_ANNOTATION}. */
  isMarked: boolean;
  /** How many templates Kubernetes keeps of it, the present one included. */
  keptTemplates: number;
  /** Kubernetes' own controller has acted on this spec. */
  isObserved: boolean;
  minReadySeconds: number;
}

/** How a workload replaces its pods. */
interface Behaviour {
  replicas: number;
  /** How many of them exist or have until just now. Absent for a Deployment, which replaces a pod as soon as it is deleted. */
  createdReplicas?: number;
  /** As a count of at least 1. */
  maxUnavailable: number;
  /** For a Deployment that rolls: how many pods it keeps available. */
  minAvailable?: number;
  /** An old pod serves on until its replacement is Ready. */
  surges: boolean;
  /** Why a new template would not reach every pod, as the end of a sentence about the workload. */
  obstacle?: string;
  /** What Kubernetes reports to be wrong with its rollout. */
  trouble?: string;
  /** All its pods exist, and have the present template. */
  isRolledOut: boolean;
}

const MAX_KEPT_TEMPLATES = 32;
const ON_DELETE = 'has the strategy OnDelete, so its pods get a new template only when you delete them';

/** Undefined for a workload that is none of our business, so that it takes no memory. */
export function optedInWorkloadOf(kind: WorkloadRef['kind'], object: WorkloadObject): OptedInWorkload | undefined {
  const { metadata, spec, status } = object;
  const { name, namespace, uid, resourceVersion, generation = 0, annotations = {} } = metadata;
  if (!spec || metadata.deletionTimestamp) return undefined;
  const ofTemplate = spec.template.metadata?.annotations ?? {};
  const hasMisplacedAnnotation = autoValueOf(annotations) !== undefined && !(AUTO_ANNOTATION in ofTemplate);
  if (autoValueOf(ofTemplate) === undefined && !asksForInjection(ofTemplate) && !hasMisplacedAnnotation)
    return undefined;

  const behaviour = behaviourOf(kind, object);
  const isObserved = (status?.observedGeneration ?? 0) >= generation;
  return {
    kind,
    metadata: { name, namespace, uid, resourceVersion },
    selector: spec.selector,
    template: templateOf(spec.template),
    hasMisplacedAnnotation,
    isMarked: ADOPTED_ANNOTATION in annotations,
    keptTemplates: Math.min(MAX_KEPT_TEMPLATES, Math.max(1, spec.revisionHistoryLimit ?? 10) + 1),
    isObserved,
    minReadySeconds: spec.minReadySeconds ?? 0,
    ...behaviour,
    isRolledOut: isObserved && behaviour.isRolledOut,
  };
}

export function hasOptedIn({ template }: OptedInWorkload): boolean {
  return template.auto !== undefined || template.enabled;
}

export function refOf({ kind, metadata }: OptedInWorkload): WorkloadRef {
  return { kind, name: metadata.name };
}

export function describeWorkload({ kind, metadata }: OptedInWorkload): string {
  return `${kind} ${metadata.name}`;
}

function behaviourOf(kind: WorkloadRef['kind'], object: WorkloadObject): Behaviour {
  switch (kind) {
    case 'Deployment':
      return deploymentBehaviour(object as Deployment);
    case 'StatefulSet':
      return statefulSetBehaviour(object as StatefulSet);
    case 'DaemonSet':
      return daemonSetBehaviour(object as DaemonSet);
  }
}

function deploymentBehaviour({ spec, status }: Deployment): Behaviour {
  const { replicas = 1, strategy, paused } = spec ?? {};
  const { maxUnavailable = '25%', maxSurge = '25%' } = strategy?.rollingUpdate ?? {};
  const isRolling = strategy?.type !== 'Recreate';
  const [failure, progress] = [findCondition(status, 'ReplicaFailure'), findCondition(status, 'Progressing')];
  const unavailable = scaled(maxUnavailable, replicas, Math.floor);
  const surge = scaled(maxSurge, replicas);
  const minAvailable = isRolling ? replicas - Math.max(unavailable, surge > 0 ? 0 : 1) : undefined;
  return {
    replicas,
    maxUnavailable: isRolling ? Math.max(1, unavailable) : 1,
    minAvailable,
    surges: surge > 0 && (minAvailable ?? 0) > 0,
    obstacle: paused ? 'is paused' : undefined,
    trouble: failure?.status === 'True' ? failure.message : progress?.status === 'False' ? progress.message : undefined,
    isRolledOut: (status?.updatedReplicas ?? 0) === replicas && (status?.replicas ?? 0) === replicas,
  };
}

function statefulSetBehaviour({ spec, status }: StatefulSet): Behaviour {
  const { replicas = 1, updateStrategy } = spec ?? {};
  const { partition = 0, maxUnavailable = 1 } = updateStrategy?.rollingUpdate ?? {};
  const partitioned = partition > 0 ? `has a partition of ${partition}` : undefined;
  return {
    replicas,
    createdReplicas: Math.min(replicas, status?.replicas ?? 0),
    maxUnavailable: Math.max(1, scaled(maxUnavailable, replicas, Math.floor)),
    surges: false,
    obstacle: updateStrategy?.type === 'OnDelete' ? ON_DELETE : partitioned,
    isRolledOut: (status?.updatedReplicas ?? 0) === replicas && (status?.replicas ?? 0) === replicas,
  };
}

function daemonSetBehaviour({ spec, status }: DaemonSet): Behaviour {
  const { type, rollingUpdate } = spec?.updateStrategy ?? {};
  const replicas = status?.desiredNumberScheduled ?? 0;
  return {
    replicas,
    createdReplicas: Math.min(replicas, status?.currentNumberScheduled ?? 0),
    // Unlike the other kinds, a DaemonSet rounds this percentage up.
    maxUnavailable: Math.max(1, scaled(rollingUpdate?.maxUnavailable ?? 1, replicas)),
    surges: scaled(rollingUpdate?.maxSurge ?? 0, replicas) > 0,
    obstacle: type === 'OnDelete' ? ON_DELETE : undefined,
    isRolledOut: (status?.updatedNumberScheduled ?? 0) >= replicas,
  };
}
