import { defaultSidecarName, ENABLED_ANNOTATION, type ConfigMapSet } from '@configmapset/api';
import { inject, settingsSchema } from '@configmapset/core/admission';
import type { Container, Pod } from '@configmapset/kube';
import { applyPatch } from 'rfc6902';
import { wholeSeconds } from './time.ts';

export const NAMESPACE = 'default';
export const POD_LABELS = { app: 'web' };
export const APP = 'app';
export const SIDECAR = 'metrics';
/** The label by which a lifecycle hook's outside party holds a pod back. */
export const HANDLER = 'example.com/registered';
/** How long the containers' probes need to report a failure, which is the default soak. */
export const PROBE_WINDOW_SECONDS = 5;

const SETTINGS = settingsSchema.parse({ namespace: 'configmapset-system', agent: { image: 'agent' } });
const readinessProbe = { httpGet: { port: 80 }, periodSeconds: 2, failureThreshold: 2 };

function templateOf(hasSidecar: boolean): Pod {
  const app: Container = {
    name: APP,
    image: 'nginx:1.27',
    ports: [{ name: 'http', containerPort: 80 }],
    readinessProbe,
  };
  return {
    metadata: { name: '', labels: { ...POD_LABELS, [HANDLER]: 'true' }, annotations: { [ENABLED_ANNOTATION]: 'true' } },
    spec: { containers: hasSidecar ? [app, { name: SIDECAR, image: 'nginx:1.27', readinessProbe }] : [app] },
  };
}

/** Injection would be most of the cost of a short history, and histories repeat its inputs. */
const admissions = new Map<string, Pod>();
const MAX_ADMISSIONS = 10_000;

/** All that injection reads of a set. */
function inputsOf({ spec, metadata, status = {} }: ConfigMapSet): unknown {
  return [
    metadata.name,
    spec.effectPolicy,
    status.provenEffect,
    status.startRevision,
    status.startRevision === status.updateRevision,
    status.startRevision === status.currentRevision,
    status.observedGeneration === metadata.generation,
    Boolean(status.rollout?.successors),
    Boolean(status.rollout?.canary.awaitsPod),
    Boolean(status.rollout?.canary.passed),
    Boolean(status.rollout?.canary.downPodsFollow),
    Boolean(status.rollout?.failure),
  ];
}

export interface PodRequest {
  uid: string;
  zone: string;
  hasSidecar: boolean;
  now: number;
}

/** A pod of the zone's ReplicaSet, as the webhook admits it when it sees `sets`. */
export function admit(sets: readonly ConfigMapSet[], { uid, zone, hasSidecar, now }: PodRequest): Pod {
  const key = JSON.stringify([hasSidecar, sets.map(inputsOf)]);
  let pod = admissions.get(key);
  if (!pod) {
    pod = templateOf(hasSidecar);
    const injections = sets.map((set) => ({
      set,
      agent: { container: { name: defaultSidecarName(set.metadata.name) } },
    }));
    applyPatch(pod, inject(pod, injections, SETTINGS).patch);
    if (admissions.size >= MAX_ADMISSIONS) admissions.clear();
    admissions.set(key, pod);
  }
  const creationTimestamp = wholeSeconds(now);
  return {
    metadata: {
      name: uid,
      namespace: NAMESPACE,
      uid,
      resourceVersion: '1',
      creationTimestamp,
      labels: { ...pod.metadata.labels, zone },
      annotations: pod.metadata.annotations,
      ownerReferences: [{ apiVersion: 'apps/v1', kind: 'ReplicaSet', name: zone, uid: zone, controller: true }],
    },
    spec: pod.spec,
    status: {
      phase: 'Pending',
      conditions: [{ type: 'PodScheduled', status: 'False', lastTransitionTime: creationTimestamp }],
    },
  };
}
