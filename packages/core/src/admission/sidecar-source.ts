import { defaultSidecarName, type ConfigMapSet } from '@configmapset/api';
import type { ConfigMap, Container } from '@configmapset/kube';
import { parseDocument } from 'yaml';
import { z } from 'zod';
import type { FieldError } from '../field-error.ts';
import type { Settings } from './settings.ts';
import { SIDECAR_PATH } from './sidecar-rules.ts';
import { dnsLabelError } from './syntax.ts';

const CUSTOM_KEY = 'reload-sidecar';
const MAX_CUSTOM_LENGTH = 32 * 1024;

/** Where a set's agent comes from: a container that we add, or the name of one that another injector adds. */
export type AgentSource = { container: Container; port?: number } | { injector: string; containerName: string };

/** The fields that injection merges into. The API server judges the others with the pod. */
const customContainer = z.looseObject({
  name: z
    .string()
    .refine((name) => !dnsLabelError(name), 'must be a valid container name')
    .optional(),
  image: z.string().min(1).optional(),
  command: z.array(z.string()).optional(),
  args: z.array(z.string()).optional(),
  env: z.array(z.looseObject({ name: z.string(), value: z.string().optional() })).optional(),
  ports: z.array(z.looseObject({ containerPort: z.int() })).optional(),
  volumeMounts: z.array(z.looseObject({ name: z.string(), mountPath: z.string() })).optional(),
  resources: z.looseObject({}).optional(),
  securityContext: z.looseObject({}).optional(),
  readinessProbe: z.looseObject({}).optional(),
});

/** The ConfigMap that describes the agent, for type `custom`, if the set may read it. */
export function customRefOf(
  { spec, metadata }: ConfigMapSet,
  settings: Settings,
): { namespace: string; name: string } | undefined {
  if (spec.reloadSidecarConfig?.type !== 'custom') return undefined;
  const { configMapName } = settings.agent;
  const ref = spec.reloadSidecarConfig.config?.configMapRef;
  if (!ref) return configMapName ? { namespace: settings.namespace, name: configMapName } : undefined;
  const namespace = ref.namespace || metadata.namespace;
  return [metadata.namespace, settings.namespace].includes(namespace) ? { namespace, name: ref.name } : undefined;
}

export function sidecarSetRefOf({ spec }: ConfigMapSet, settings: Settings): Settings['agent']['sidecarSetRef'] {
  if (spec.reloadSidecarConfig?.type !== 'sidecarset') return undefined;
  return spec.reloadSidecarConfig.config?.sidecarSetRef ?? settings.agent.sidecarSetRef;
}

/** @param custom the ConfigMap at {@link customRefOf}, if it exists */
export function agentSourceOf(
  set: ConfigMapSet,
  custom: ConfigMap | undefined,
  settings: Settings,
): AgentSource | FieldError {
  const { type = 'k8s', config = {} } = set.spec.reloadSidecarConfig ?? {};
  const name = defaultSidecarName(set.metadata.name);
  if (type === 'k8s') {
    const { port, image, command, resources, securityContext, env } = config;
    return {
      container: { name: config.name ?? name, image, command, resources, securityContext, env } as Container,
      port,
    };
  }
  if (type === 'sidecarset') {
    const ref = sidecarSetRefOf(set, settings);
    if (ref) return { injector: ref.name, containerName: ref.containerName };
    return {
      path: `${SIDECAR_PATH}.sidecarSetRef`,
      message: 'is required, as the chart has no default (agent.sidecarSetRef)',
    };
  }

  const path = `${SIDECAR_PATH}.configMapRef`;
  const ref = customRefOf(set, settings);
  if (!ref && !config.configMapRef)
    return { path, message: 'is required, as the chart has no default (agent.configMapName)' };
  if (!ref)
    return {
      path: `${path}.namespace`,
      message: `must be the set's own or the control plane's (${settings.namespace})`,
    };
  const container = custom ? parseContainer(custom.data?.[CUSTOM_KEY]) : 'does not exist';
  if (typeof container === 'string') return { path, message: `ConfigMap ${ref.namespace}/${ref.name} ${container}` };
  return { container: { name, ...container } };
}

export function sidecarNameOf(source: AgentSource): string {
  return 'container' in source ? source.container.name : source.containerName;
}

function parseContainer(text: string | undefined): Partial<Container> | string {
  if (text === undefined) return `has no key ${CUSTOM_KEY}`;
  const bad = (why: string): string => `has no valid container under ${CUSTOM_KEY}: ${why}`;
  if (text.length > MAX_CUSTOM_LENGTH) return bad(`it is longer than ${MAX_CUSTOM_LENGTH} characters`);
  const document = parseDocument(text);
  const [error] = document.errors;
  if (error) return bad(`it is neither JSON nor YAML at line ${error.linePos?.[0].line}`);
  try {
    const { data, error: schemaError } = customContainer.safeParse(document.toJS({ maxAliasCount: 0 }));
    return schemaError
      ? bad(schemaError.issues.map(({ path, message }) => [...path, message].join(' ')).join(', '))
      : (data as Partial<Container>);
  } catch {
    return bad('it must not use YAML aliases');
  }
}
