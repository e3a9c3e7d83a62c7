// What a set's status says that a new pod of one of its workloads starts on.
import {
  canaryGate,
  type ConfigMapSet,
  type ReleaseStatus,
  type Successor,
  type WorkloadStatus,
} from '@configmapset/api';
import type { PodSpec } from '@configmapset/kube';
import { onlyRollsOut } from '../effect.ts';

export interface Start {
  revision: string;
  /** Where status does not know it. */
  customVersion?: string;
  gates?: ReleaseStatus['gates'];
  /** Set where status speaks of the pod's template as the present one. */
  templateID?: string;
  /** The pod gets the copies of `revision`, and waits for the controller to say whether it may run them. */
  awaitsTarget?: boolean;
}

/** The workload that a pod under admission belongs to, and the template that it was made from. */
export interface PodOrigin {
  workloadUID: string;
  templateID: string;
}

export function workloadStatusOf({ status }: ConfigMapSet, origin: PodOrigin): WorkloadStatus | undefined {
  return status?.workloads?.find(({ uid }) => uid === origin.workloadUID);
}

/**
 * Nothing where the template makes no difference to a set of files, so that the set's own rules apply.
 * @param hasLeft whether an evicted pod is gone or going, so that a new pod may be its replacement
 */
export function startOf(
  set: ConfigMapSet,
  origin: PodOrigin,
  podName = '',
  hasLeft: (evicted: Successor) => boolean = () => true,
): Start | undefined {
  const { currentRevision, startRevision } = set.status ?? {};
  const { templates = [], release } = workloadStatusOf(set, origin) ?? {};
  // A StatefulSet may make such a pod from the old template again, and would then go on waiting for it.
  const isUnblocked = release?.startsOnUpdate && release.unblocked?.includes(podName);
  const entry = isUnblocked ? templates[0] : templates.find(({ id }) => id === origin.templateID);
  const isPresent = entry !== undefined && entry === templates[0];
  if (isPresent && (onlyRollsOut(set.spec) || release?.startsOnUpdate))
    return { revision: entry.revision, gates: release?.gates, templateID: entry.id };
  if (!onlyRollsOut(set.spec)) {
    const isReplaced = !isPresent && release !== undefined && release.revision !== currentRevision;
    if (isReplaced && currentRevision) return { revision: currentRevision };
    return set.spec.workloadRef && startInPlace(set, podName, hasLeft);
  }
  const revision = entry && !entry.unproven ? entry.revision : (currentRevision ?? startRevision);
  return revision === undefined ? undefined : { revision };
}

/** Only the controller can tell which new pod is a replacement or the canary, but a pod must name its copies now. */
function startInPlace(
  { status = {} }: ConfigMapSet,
  podName: string,
  hasLeft: (evicted: Successor) => boolean,
): Start | undefined {
  const { successors = [], canary } = status.rollout ?? {};
  const successor = successors.find(({ pod }) => pod === podName) ?? successors.find(hasLeft);
  const likely = successor?.revision ?? (canary?.awaitsPod ? status.updateRevision : undefined);
  if (likely) return { revision: likely, awaitsTarget: true };
  return status.startRevision
    ? { revision: status.startRevision, awaitsTarget: successors.length > 0 || undefined }
    : undefined;
}

/** Replaces the set's gates, so that a copied pod or a second call brings none along. */
export function setGates(pod: PodSpec, set: string, gates: Start['gates'] = []): void {
  const gate = canaryGate(set);
  const scheduling = (pod.schedulingGates ?? []).filter(({ name }) => name !== gate);
  const readiness = (pod.readinessGates ?? []).filter(({ conditionType }) => conditionType !== gate);
  // The API server refuses a scheduling gate on a pod that names its node.
  if (gates.includes('Scheduling') && !pod.nodeName) scheduling.push({ name: gate });
  if (gates.includes('Readiness')) readiness.push({ conditionType: gate });
  if (pod.schedulingGates || scheduling.length > 0) pod.schedulingGates = scheduling;
  if (pod.readinessGates || readiness.length > 0) pod.readinessGates = readiness;
}

export function customVersionOf({ status = {} }: ConfigMapSet, revision: string): string | undefined {
  if (revision === status.updateRevision) return status.updateCustomVersion;
  return revision === status.currentRevision || revision === status.startRevision
    ? status.currentCustomVersion
    : undefined;
}
