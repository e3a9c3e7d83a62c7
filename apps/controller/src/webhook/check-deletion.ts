import { ALLOW_DELETE_ANNOTATION, ENABLED_ANNOTATION, type ConfigMapSet, type WorkloadRef } from '@configmapset/api';
import { isGenerated } from '@configmapset/core/adoption';
import { isLive, listNames, ownerOf } from '@configmapset/core/rollout';
import { pause, resources, type CallOptions, type KubeObject } from '@configmapset/kube';
import { isLiveOwner, workloadResource } from '../cluster/owners.ts';
import type { Context } from '../context.ts';
import { forbid, type AdmissionRequest, type AdmissionResult } from './review.ts';

/** The time that the garbage collector gets to show that an owner which we cannot read has been deleted. */
const COLLECTOR_MS = 2000;
const MAX_OWNER_DEPTH = 4;

type Fate = 'stays' | 'leaves' | 'unknown';

/** Refuses to delete a set while pods use it that are not on their way out. */
export async function checkDeletion(
  request: AdmissionRequest,
  signal: AbortSignal,
  context: Context,
): Promise<AdmissionResult> {
  const set = request.oldObject as ConfigMapSet;
  const { name, namespace, annotations, deletionTimestamp } = set.metadata;
  if (deletionTimestamp || isGenerated(set) || annotations?.[ALLOW_DELETE_ANNOTATION] === 'true') return {};
  const options = { signal, urgent: true };
  const home = await context.client.get(resources.namespaces, { name: namespace }, options);
  if (!home || home.metadata.deletionTimestamp) return {};
  if (set.spec.workloadRef) return checkAdopter(set, set.spec.workloadRef, context, options);

  let users = await usersOf(set, context, options);
  if (users.length > 0 && users.every(({ fate }) => fate === 'unknown')) {
    await pause(COLLECTOR_MS, signal);
    users = await usersOf(set, context, options);
  }
  if (users.length === 0) return {};
  return forbid(
    `ConfigMapSet ${name} is in use by ${listNames(
      users.map(({ pod }) => pod),
      10,
    )}. ` + `Delete the workload first, or annotate the set with ${ALLOW_DELETE_ANNOTATION}=true`,
  );
}

/** Copies outlive their set. But where a template asks for injection, its pods are refused unless some set serves them. */
async function checkAdopter(
  { metadata: { name, namespace } }: ConfigMapSet,
  ref: WorkloadRef,
  { workloads, setIndex }: Context,
  options: CallOptions,
): Promise<AdmissionResult> {
  const { template } = (await workloads.read(namespace, ref, options)) ?? {};
  if (!template?.needsSet) return {};
  const others = [...setIndex.selecting(namespace, template.labels), ...setIndex.naming(namespace, ref)];
  if (others.some((other) => other.metadata.name !== name && !isGenerated(other))) return {};
  return forbid(
    `Without ConfigMapSet ${name}, new pods of ${ref.kind} ${ref.name} would be refused. ` +
      `First remove ${ENABLED_ANNOTATION} from its pod template, or set it to "optional"`,
  );
}

async function usersOf(
  set: ConfigMapSet,
  { client, livePods, membership }: Context,
  options: CallOptions,
): Promise<{ pod: string; fate: Fate }[]> {
  const { namespace } = set.metadata;
  /** By the owner's UID, so that a workload is read once for all its pods. */
  const fates = new Map<string, Promise<Fate>>();
  function fateOf(object: KubeObject, depth: number): Promise<Fate> {
    const owner = ownerOf(object);
    if (!owner || depth > MAX_OWNER_DEPTH) return Promise.resolve('stays');
    const resource = workloadResource(owner);
    if (!resource) return Promise.resolve('unknown');
    const key = `${depth}/${owner.uid}`;
    const fate =
      fates.get(key) ??
      client
        .get(resource, { namespace, name: owner.name }, { ...options, metadataOnly: true })
        .then((workload) => (isLiveOwner(workload, owner) ? fateOf(workload, depth + 1) : 'leaves'));
    fates.set(key, fate);
    return fate;
  }

  await livePods.refresh(namespace, set.spec.selector);
  const injected = membership.podsOf(set).filter(({ agents, object }) => agents && isLive(object));
  const users = await Promise.all(
    injected.map(async ({ name, object }) => ({ pod: name, fate: await fateOf(object, 0) })),
  );
  return users.filter(({ fate }) => fate !== 'leaves');
}
