import { specSchema, type ConfigMapSet, type ConfigMapSetSpecInput } from '@configmapset/api';
import type { ConfigMap, PodSpec, PodTemplate } from '@configmapset/kube';
import { applyPatch } from 'rfc6902';
import { inject, type Injected } from './inject.ts';
import { settingsSchema } from './settings.ts';
import { agentSourceOf } from './sidecar-source.ts';

export const REVISION = '0123456789abcdef';

export const settings = settingsSchema.parse({
  namespace: 'system',
  agent: { image: 'agent:1', resources: { requests: { cpu: '5m' }, limits: { memory: '64Mi' } } },
});

/** A valid set at rest, which mounts its files at /conf in the container `main`. */
export function setOf(spec: Partial<ConfigMapSetSpecInput> = {}, name = 'web'): ConfigMapSet {
  return {
    metadata: { name, namespace: 'team', generation: 1 },
    spec: specSchema.parse({
      selector: { matchLabels: { app: 'web' } },
      containers: [{ name: 'main', mountPath: '/conf' }],
      ...spec,
    }),
    status: { observedGeneration: 1, startRevision: REVISION, updateRevision: REVISION, currentRevision: REVISION },
  };
}

/** As a ReplicaSet submits it: with no name yet. */
export function podOf(spec: Partial<PodSpec> = {}, metadata: PodTemplate['metadata'] = {}): PodTemplate {
  return {
    metadata: { generateName: 'web-', labels: { app: 'web' }, ...metadata },
    spec: { containers: [{ name: 'main', image: 'app:1' }], ...spec },
  };
}

/** Injects, and applies the patch as the API server would. */
export function admit(
  original: PodTemplate,
  sets: ConfigMapSet[] = [setOf()],
  custom?: ConfigMap,
  chart = settings,
): Injected & { pod: PodTemplate } {
  const injections = sets.map((set) => {
    const agent = agentSourceOf(set, custom, chart);
    if ('path' in agent) throw new Error(agent.message);
    return { set, agent };
  });
  const injected = inject(original, injections, chart);
  const pod = structuredClone(original);
  const [failure] = applyPatch(pod, structuredClone(injected.patch)).filter((error) => error !== null);
  if (failure) throw failure;
  return { ...injected, pod };
}
