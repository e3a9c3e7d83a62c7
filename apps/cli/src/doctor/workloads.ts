// A pod that the webhook refuses never exists, so only its owner can tell.
import {
  ENABLED_ANNOTATION,
  findCondition,
  WORKLOAD_KINDS,
  type ConfigMapSet,
  type WorkloadRef,
} from '@configmapset/api';
import type { Finding } from '@configmapset/core/inspect';
import { isSameWorkload, type WorkloadObject } from '@configmapset/core/workloads';
import {
  matchesSelector,
  WORKLOAD_RESOURCES,
  type DaemonSet,
  type Deployment,
  type StatefulSet,
} from '@configmapset/kube';
import type { Session } from '../session.ts';
import { check } from './check.ts';
import { recentWarnings } from './events.ts';

/** `names` are the workloads whose pods the set would select. */
export async function examineWorkloads(
  session: Session,
  { metadata: { namespace }, spec }: ConfigMapSet,
): Promise<{ names: string[]; findings: Finding[] }> {
  const names: string[] = [];
  const examine = async (kind: WorkloadRef['kind']): Promise<Finding[]> => {
    const { items } = await session.client.list<WorkloadObject>(WORKLOAD_RESOURCES[kind], { namespace });
    const own = items.filter((workload) =>
      spec.selector
        ? matchesSelector(spec.selector, workload.spec?.template.metadata?.labels)
        : isSameWorkload(spec.workloadRef, { kind, name: workload.metadata.name }),
    );
    names.push(...own.map(({ metadata }) => `${kind} ${metadata.name}`));
    return (await Promise.all(own.map((workload) => workloadFindings(session, namespace, kind, workload)))).flat();
  };
  const kinds = spec.workloadRef ? [spec.workloadRef.kind] : WORKLOAD_KINDS;
  const findings = await Promise.all(kinds.map((kind) => check(`its ${kind}s`, () => examine(kind))));
  return { names: names.sort(), findings: findings.flat() };
}

async function workloadFindings(
  session: Session,
  namespace: string,
  kind: WorkloadRef['kind'],
  workload: WorkloadObject,
): Promise<Finding[]> {
  const { name, annotations } = workload.metadata;
  const refusal = await refusalOf(session, namespace, kind, workload);
  if (refusal) return [{ level: 'problem', message: `${kind} ${name} cannot create pods: ${refusal}` }];
  if (!annotations?.[ENABLED_ANNOTATION] || workload.spec?.template.metadata?.annotations?.[ENABLED_ANNOTATION])
    return [];
  const message = `${kind} ${name} has the opt-in annotation on itself, where it does nothing`;
  return [{ level: 'problem', message, advice: 'Move it to spec.template.metadata.annotations' }];
}

/** Only a Deployment has a condition for it. The other kinds have an Event, which counts while they lack a pod. */
async function refusalOf(
  session: Session,
  namespace: string,
  kind: WorkloadRef['kind'],
  workload: WorkloadObject,
): Promise<string | undefined> {
  if (kind === 'Deployment') {
    const failure = findCondition((workload as Deployment).status, 'ReplicaFailure');
    return failure?.status === 'True' ? failure.message : undefined;
  }
  if (!lacksPods(kind, workload)) return undefined;
  const fields = `reason=FailedCreate,involvedObject.kind=${kind},involvedObject.name=${workload.metadata.name}`;
  // The tries come ever more seldom, so the last may be long ago.
  return (await recentWarnings(session, namespace, fields, Infinity))[0]?.message;
}

function lacksPods(kind: 'StatefulSet' | 'DaemonSet', workload: WorkloadObject): boolean {
  if (kind === 'StatefulSet') {
    const { spec, status } = workload as StatefulSet;
    return (status?.replicas ?? 0) < (spec?.replicas ?? 1);
  }
  const { status } = workload as DaemonSet;
  return !status?.observedGeneration || status.currentNumberScheduled < status.desiredNumberScheduled;
}
