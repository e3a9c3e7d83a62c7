import {
  pinAnnotation,
  podKeys,
  STRATEGY_DEFAULTS,
  TEMPLATE_ANNOTATION,
  volumeNames,
  type PodKeys,
  type WorkloadRef,
} from '@configmapset/api';
import type { Container, Pod } from '@configmapset/kube';
import {
  decodeTarget,
  ENV,
  FIRST_TARGET_ID,
  type Delivery,
  type EffectType,
  type Target,
} from '@configmapset/protocol';
import { agentsOf, type Agents } from '../agents.ts';
import { envValue, startedAt, statusOf } from '../pod.ts';
import { workloadOfPod } from '../workloads/pod-owner.ts';
import type { SourceId } from '../workloads/source-id.ts';
import { appContainerOf, appContainerSpecs, type AppContainer } from './containers.ts';
import { copiesInUse, deliveryOf } from './delivery.ts';
import { gatesOf, readinessOf, type Gates } from './gates.ts';
import { failureWindowSeconds } from './probes.ts';
import { decodeRecord, type PodRecord, type PodUpdate } from './record.ts';

/** A pod as one set sees it. It follows from the pod alone, so it is worked out once for each version of the pod. */
export interface ManagedPod {
  object: Pod;
  name: string;
  uid: string;
  createdAt: number;
  keys: PodKeys;
  /** Absent where the pod was not injected for this set. */
  agents?: Agents;
  /** The copies of ConfigMaps and Secrets whose data it has. */
  copies: SourceId[];
  /** Where the set's agent brings it its workload's own objects. */
  delivery?: Delivery;
  workload?: WorkloadRef;
  /** The id of the workload's template that it was made from, if admission has noted that. */
  template?: string;
  /** Its template names its revision, so no rollout moves it. */
  isPinned: boolean;
  gates: Gates;
  /** The containers that mount the set's files. With a delivery, those that its target touches. */
  named: Container[];
  /** All but the agents. */
  containers: AppContainer[];
  /** How long the app's probes need to report a failure. */
  failureWindowMs: number;
  /** How long the app took from its start until it was Ready, if that can be told. */
  startupSeconds?: number;
  /** Absent where the pod awaits its first, or the annotation is garbled. */
  target?: Target;
  record?: PodRecord;
  /** Its newest update, which may be long finished. */
  update?: PodUpdate;
  /** Its own agent has confirmed its present target, and any restart has happened. */
  confirmed?: PodRecord['confirmed'];
  otherSets: OtherSet[];
  /** It has the target that it was admitted with, and no record. */
  untouched: boolean;
  /** Its agent has published the first files. */
  initialized: boolean;
  /** The pod's Ready condition, our gates aside. It also carries our hold, so it does not say how the app is doing. */
  ready: boolean;
  /** When that condition last changed. */
  readyAt: number;
}

/** What another set that serves the pod is doing with it. */
export interface OtherSet {
  name: string;
  update?: PodUpdate;
  holds: boolean;
  settlesAt?: number;
  isCanary: boolean;
}

export function managedPodOf(object: Pod, set: string, key: Uint8Array): ManagedPod {
  const { name, uid = '', annotations = {}, creationTimestamp = '' } = object.metadata;
  const keys = podKeys(set);
  const injected = agentsOf(object.spec);
  const agents = injected.get(set);
  const recordOf = (owner: string): PodRecord | undefined => {
    const json = annotations[podKeys(owner).record];
    return json === undefined ? undefined : decodeRecord(json, { key, set: owner, podUID: uid });
  };
  const otherSetOf = (other: string): OtherSet => {
    const { move: update, canary = false, settlesAt } = recordOf(other) ?? {};
    return { name: other, update, holds: targetOf(object, other)?.hold ?? false, settlesAt, isCanary: canary };
  };

  const target = targetOf(object, set);
  const signed = recordOf(set);
  const record = signed?.target.id === target?.id && signed?.target.revision === target?.revision ? signed : undefined;
  const createdAt = Date.parse(creationTimestamp);
  const { ready, since } = readinessOf(object);
  const readyAt = since ? Date.parse(since) : createdAt;
  const specs = appContainerSpecs(object);
  const containers = specs.map((container) => appContainerOf(container, object));
  const { files } = volumeNames(set);
  const delivery = deliveryOf(agents?.init);
  const touched =
    target?.touches ?? delivery?.sources.flatMap(({ readers }) => readers.map(({ container }) => container));
  const isNamed = (container: Container): boolean | undefined =>
    delivery ? touched?.includes(container.name) : container.volumeMounts?.some((mount) => mount.name === files);
  return {
    object,
    name,
    uid,
    createdAt,
    keys,
    agents,
    copies: agents && !delivery ? [] : copiesOf(object, injected),
    delivery,
    workload: workloadOfPod(object.metadata),
    template: annotations[TEMPLATE_ANNOTATION],
    // An adopting set's pin holds the whole set, through its update.
    isPinned: target !== undefined && !delivery && Boolean(annotations[pinAnnotation(set)]),
    gates: gatesOf(object, set),
    named: specs.filter(isNamed),
    containers,
    failureWindowMs: failureWindowSeconds(specs) * 1000,
    startupSeconds: record?.startupSeconds ?? (ready ? measureStartup(containers, readyAt) : undefined),
    target,
    record,
    update: record?.move,
    confirmed: record?.confirmed,
    otherSets: [...injected.keys()].filter((other) => other !== set).map(otherSetOf),
    untouched:
      agents !== undefined &&
      annotations[keys.record] === undefined &&
      target?.id === FIRST_TARGET_ID &&
      target.revision === envValue(agents.init, ENV.firstRevision),
    initialized: ready || (agents !== undefined && hasFirstFiles(object, agents)),
    ready,
    readyAt,
  };
}

/** kubelet reports a container as running only once its postStart hook has returned. */
function hasFirstFiles(pod: Pod, { init, sidecar }: Agents): boolean {
  const { running, terminated } = statusOf(pod, init.name)?.state ?? {};
  if (init !== sidecar) return terminated?.exitCode === 0;
  return running !== undefined || (pod.status?.containerStatuses ?? []).some((each) => startedAt(each) !== undefined);
}

/** The agent that has brought them may be that of a set which has gone since. */
export function copiesOf(pod: Pod, injected: ReadonlyMap<string, Agents> = agentsOf(pod.spec)): SourceId[] {
  const [set, agents] = injected.entries().find(([, { init }]) => envValue(init, ENV.delivery)) ?? [];
  return copiesInUse(pod, deliveryOf(agents?.init), set === undefined ? undefined : targetOf(pod, set));
}

/** Nothing where the annotation is absent or garbled. */
export function targetOf({ metadata }: Pod, set: string): Target | undefined {
  const json = metadata.annotations?.[podKeys(set).target];
  try {
    return json ? decodeTarget(json) : undefined;
  } catch {
    return undefined;
  }
}

/** How its present target takes effect. */
export function effectTypeOf({ target }: Pick<ManagedPod, 'target'>): EffectType | undefined {
  return target?.instead ?? target?.effect.type;
}

/** When the last of the app's containers started. 0 if none has. */
export function lastStartOf(containers: readonly AppContainer[]): number {
  return containers.reduce((latest, { startedAt = 0 }) => Math.max(latest, startedAt), 0);
}

/** A pod that turned Ready very long after its start has flapped since, so its first time is lost. */
function measureStartup(containers: readonly AppContainer[], readyAt: number): number | undefined {
  const seconds = Math.max(0, Math.ceil((readyAt - lastStartOf(containers)) / 1000));
  return seconds <= STRATEGY_DEFAULTS.progressDeadlineSeconds ? seconds : undefined;
}
