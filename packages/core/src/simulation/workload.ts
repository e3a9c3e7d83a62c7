import { ENABLED_ANNOTATION, type ConfigMapSet } from '@configmapset/api';
import type { Pod } from '@configmapset/kube';
import { applyPatch } from 'rfc6902';
import { inject } from '../admission/inject.ts';
import { settingsSchema } from '../admission/settings.ts';
import { wholeSeconds } from './app.ts';

export const SET = 'web';
export const APP = 'app';
/** The label by which a lifecycle hook's outside party holds a pod back. */
export const HANDLER = 'example.com/registered';

const SETTINGS = settingsSchema.parse({ namespace: 'configmapset-system', agent: { image: 'agent' } });

const TEMPLATE: Pod = {
  metadata: { name: '', labels: { app: SET, [HANDLER]: 'true' }, annotations: { [ENABLED_ANNOTATION]: 'true' } },
  spec: {
    containers: [
      {
        name: APP,
        image: 'nginx:1.27',
        ports: [{ name: 'http', containerPort: 80 }],
        readinessProbe: { httpGet: { port: 80 }, periodSeconds: 2, failureThreshold: 2 },
      },
    ],
  },
};

/** Injection is most of the cost of a short history, and histories repeat its inputs. */
const admissions = new Map<string, Pod>();
const MAX_ADMISSIONS = 5000;

/** A pod of the zone's ReplicaSet, as the webhook admits it when it sees `set`. */
export function admit(set: ConfigMapSet, uid: string, zone: string, now: number): Pod {
  const { spec, metadata, status = {} } = set;
  const key = JSON.stringify([
    spec.effectPolicy,
    status.startRevision,
    status.startRevision === status.updateRevision,
    status.observedGeneration === metadata.generation,
    Boolean(status.rollout?.successors),
  ]);
  let pod = admissions.get(key);
  if (!pod) {
    pod = structuredClone(TEMPLATE);
    applyPatch(pod, inject(pod, [{ set, agent: { container: { name: 'agent' } } }], SETTINGS).patch);
    if (admissions.size >= MAX_ADMISSIONS) admissions.clear();
    admissions.set(key, pod);
  }
  return {
    ...pod,
    metadata: {
      ...pod.metadata,
      name: uid,
      uid,
      resourceVersion: '1',
      creationTimestamp: wholeSeconds(now),
      labels: { ...pod.metadata.labels, zone },
      ownerReferences: [{ apiVersion: 'apps/v1', kind: 'ReplicaSet', name: zone, uid: zone, controller: true }],
    },
  };
}
