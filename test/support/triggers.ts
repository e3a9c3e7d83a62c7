import { RECORD_ANNOTATION, STAMP_ANNOTATION, type WorkloadObject } from '@configmapset/core/triggers';
import { type ConfigMap, type Resource, resources, type Secret } from '@configmapset/kube';
import { eventually } from '../cluster/eventually.ts';
import { configMap, deployment, type WorkloadOptions } from './manifests.ts';
import type { TestNamespace } from './namespace.ts';

/** The sources that workloads follow. */
export const AUTO = { 'trigger.k8s.io/auto': 'enabled' };
export const CONFIG_MAPS = 'trigger.k8s.io/triggering-configMaps';
export const SECRETS = 'trigger.k8s.io/triggering-secrets';

type Values = Record<string, string>;
const kinds: Resource<WorkloadObject>[] = [resources.deployments, resources.statefulSets, resources.daemonSets];

/** A Deployment of no pods, unless the options say otherwise. */
export function workload(
  name: string,
  annotations: Values,
  options: WorkloadOptions & { kind?: string } = {},
): WorkloadObject {
  const { kind = 'Deployment' } = options;
  const { spec, ...object } = deployment(name, { replicas: 0, optIn: false, ...options });
  const replicas = kind === 'DaemonSet' ? undefined : spec?.replicas;
  return { ...object, kind, metadata: { name, annotations }, spec: spec && { ...spec, replicas } };
}

export function envFrom(name: string, optional?: boolean): WorkloadOptions {
  return { container: { envFrom: [{ configMapRef: { name, optional } }] } };
}

/** Applies these in order, and waits until the controller has recorded each workload among them. */
export async function applyRecorded(
  ns: TestNamespace,
  ...objects: (WorkloadObject | ConfigMap | Secret)[]
): Promise<void> {
  await ns.applyAll(...objects);
  await eventually(async () => {
    const recorded = (await workloads(ns)).filter(({ metadata }) => metadata.annotations?.[RECORD_ANNOTATION]);
    const names = new Set(recorded.map(({ metadata }) => metadata.name));
    return objects.every((object) => !('spec' in object) || names.has(object.metadata.name));
  });
}

/** When the controller last restarted each workload, by name. Those that it never did are left out. */
export async function stamps(ns: TestNamespace): Promise<Values> {
  const entries = (await workloads(ns)).flatMap(({ metadata, spec }): [string, string][] => {
    const stamp = spec?.template.metadata?.annotations?.[STAMP_ANNOTATION];
    return stamp ? [[metadata.name, stamp]] : [];
  });
  return Object.fromEntries(entries);
}

/** How many pod templates Kubernetes has rolled out after the first, by name. Those with none are left out. */
export async function rollouts(ns: TestNamespace): Promise<Record<string, number>> {
  const revisions = [...(await ns.list(resources.replicaSets)), ...(await ns.list(resources.controllerRevisions))];
  const byOwner = Map.groupBy(revisions, ({ metadata }) => metadata.ownerReferences?.[0]?.name ?? '');
  return Object.fromEntries([...byOwner].flatMap(([name, { length }]) => (length > 1 ? [[name, length - 1]] : [])));
}

/**
 * Makes a change of its own and waits for its restart. Restarts are served in order, so afterwards an earlier change
 * that has restarted nothing never will. It leaves nothing behind that `stamps` or `rollouts` would show.
 */
export async function drainTriggers(ns: TestNamespace): Promise<void> {
  await applyRecorded(ns, configMap('last', { k: '1' }), workload('last', { [CONFIG_MAPS]: 'last' }));
  await ns.apply(configMap('last', { k: '2' }));
  await eventually(async () => 'last' in (await stamps(ns)), { intervalMs: 250 });
  await ns.delete(resources.deployments, 'last');
  await eventually(async () => (await ns.list(resources.replicaSets, 'app=last')).length === 0);
}

/** Waits for an Event with this reason on this workload, and gives its message. */
export function eventMessage(ns: TestNamespace, name: string, reason: string): Promise<string> {
  const find = async (): Promise<string> => {
    const events = await ns.list(resources.events);
    const event = events.find((each) => each.involvedObject.name === name && each.reason === reason);
    if (!event) throw new Error(`${name} has no Event ${reason}.`);
    return event.message ?? '';
  };
  return eventually(find, { intervalMs: 250 });
}

async function workloads(ns: TestNamespace): Promise<WorkloadObject[]> {
  return (await Promise.all(kinds.map((kind) => ns.list(kind)))).flat();
}
