// The objects of an app of the fleet.
import { AUTO_ANNOTATION } from '@configmapset/api';
import type { Container, KubeObject, PodTemplate } from '@configmapset/kube';
import { podTemplate } from '../support/manifests.ts';
import { configMapSet } from '../support/sets.ts';
import { APP_PORT, filesOf, ITEMS, JOURNAL_DIR, PROBE, program } from './app.ts';
import { type App, type Change, isAdopted } from './fleet.ts';

/** As long as kube-proxy may need to take a pod out of a Service on a busy machine. */
const PRE_STOP_SECONDS = 4;

const resourcesFor: Record<App['qos'], Container['resources']> = {
  BestEffort: {},
  Burstable: { requests: { cpu: '5m', memory: '8Mi' } },
  Guaranteed: { limits: { cpu: '200m', memory: '32Mi' } },
};

function binaryDataOf(version: string): Record<string, string> {
  return Object.fromEntries([...filesOf(version)].map(([file, bytes]) => [file, bytes.toString('base64')]));
}

export function configMapOf({ name }: App, version: string): KubeObject & { binaryData: object } {
  return { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name }, binaryData: binaryDataOf(version) };
}

export function setOf({ name, zones, maxUnavailable }: App, version: string, { effect, limit }: Change): KubeObject {
  const postHook = effect === 'PostHook' ? { httpGet: [{ port: 'http', path: '/cgi-bin/reload' }] } : undefined;
  const rolloutPlan = zones && {
    rolloutBatches: [{ replicas: 1, soakSeconds: 1 }, {}],
    batchPartition: limit && 'batch' in limit ? 0 : undefined,
  };
  const partition = limit && 'partition' in limit ? limit.partition : 0;
  return configMapSet(name, {
    customVersion: version,
    binaryData: binaryDataOf(version),
    containers: [{ name: 'main', mountPath: '/conf' }],
    effectPolicy: { type: effect, postHook },
    updateStrategy: { maxUnavailable, partition, rolloutPlan, matchLabelKeys: zones && ['zone'] },
  });
}

/** With default strategies, and an image that runs as root. */
export function workloadsOf(app: App, namespace: string): (KubeObject & { spec: object })[] {
  const { name, kind, replicas, zones = [undefined] } = app;
  return zones.map((zone) => {
    const template = templateOf(app, namespace, zone);
    return {
      apiVersion: 'apps/v1',
      kind,
      metadata: { name: zone ? `${name}-${zone}` : name },
      spec: {
        selector: { matchLabels: template.metadata?.labels },
        template,
        ...(kind !== 'DaemonSet' && { replicas }),
        ...(kind === 'StatefulSet' && { serviceName: name }),
      },
    };
  });
}

function templateOf(app: App, namespace: string, zone: string | undefined): PodTemplate {
  const { name, mode, secret } = app;
  const volumes = [
    { name: 'journal', hostPath: { path: JOURNAL_DIR } },
    ...(mode === 'set' ? [] : [{ name: 'conf', configMap: { name, items: app.items ? ITEMS : undefined } }]),
    ...(secret === 'volume' ? [{ name: 'secret', secret: { secretName: name } }] : []),
  ];
  return podTemplate(name, {
    labels: zone ? { zone } : {},
    optIn: mode === 'set',
    annotations: isAdopted(app) ? { [AUTO_ANNOTATION]: mode } : {},
    container: {
      command: ['sh', '-c', program],
      env: [
        { name: 'POD', valueFrom: { fieldRef: { fieldPath: 'metadata.uid' } } },
        { name: 'JOURNAL', value: `/journal/${namespace}` },
        ...(app.watches ? [{ name: 'WATCHES', value: 'yes' }] : []),
        ...(secret === 'variable' ? [{ name: 'TOKEN', valueFrom: { secretKeyRef: { name, key: 'token' } } }] : []),
      ],
      ports: [{ name: 'http', containerPort: APP_PORT }],
      readinessProbe: { httpGet: { port: 'http' }, ...PROBE },
      lifecycle: app.lacksPreStop ? undefined : { preStop: { exec: { command: ['sleep', `${PRE_STOP_SECONDS}`] } } },
      resources: resourcesFor[app.qos],
      volumeMounts: volumes.map((volume) => ({ name: volume.name, mountPath: `/${volume.name}` })),
    },
    spec: { volumes, terminationGracePeriodSeconds: 10 },
  });
}
