import { findCondition, isCopyName, podKeys } from '@configmapset/api';
import type { Pod } from '@configmapset/kube';
import { isReady } from '../support/pods.ts';
import { findApp, isAdopted } from './fleet.ts';
import type { PodState } from './trace.ts';

/** Of a pod of the fleet. */
export function stateOf(pod: Pod): Omit<PodState, 'at'> {
  const { name, uid = '', deletionTimestamp, labels: { app = '', zone } = {}, annotations = {} } = pod.metadata;
  const { nodeName, volumes = [], initContainers = [] } = pod.spec ?? {};
  const keys = podKeys(app);
  const target = JSON.parse(annotations[keys.target] || 'null') as PodState['target'] | null;
  const record = JSON.parse(annotations[keys.record] || 'null') as { confirmed?: object } | null;
  const tokens = volumes.filter(({ projected }) => projected?.sources?.some((each) => each.serviceAccountToken));
  return {
    uid,
    name,
    app,
    group: zone ? `${app}-${zone}` : app,
    node: nodeName,
    ip: pod.status?.podIP,
    live: !deletionTimestamp,
    ready: isReady(pod),
    evicted: findCondition(pod.status, 'DisruptionTarget')?.reason === 'EvictionByEvictionAPI',
    qos: pod.status?.qosClass,
    bypassed: isAdopted(findApp(app)) && copiesOf(pod).length === 0,
    // The app has no init container of its own.
    agentHasToken: initContainers.some(({ volumeMounts }) =>
      volumeMounts?.some((mount) => tokens.some((token) => token.name === mount.name)),
    ),
    target: target ? { id: target.id, revision: target.revision, hold: target.hold } : undefined,
    confirmed: record?.confirmed !== undefined,
  };
}

/** The copies that the pod's volumes name, as ConfigMaps. */
export function copiesOf({ spec }: Pod): string[] {
  const sources = (spec?.volumes ?? []).flatMap((volume) => [volume, ...(volume.projected?.sources ?? [])]);
  return sources.flatMap(({ configMap }) => configMap?.name ?? []).filter(isCopyName);
}
