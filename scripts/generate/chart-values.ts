import { presetSchema } from '@configmapset/api';
import { EVENTS, FORMATS, MAX_RECEIVERS } from '@configmapset/core/notifications';
import { z } from 'zod';
import { childrenOf, code, type Field, prose, type Schema, table, typeOf } from './fields.ts';

// Helm deletes a key that is set to null. So a field is optional wherever the templates can do without it.

const text = (description: string, pattern = /^\S*$/): z.ZodString => z.string().regex(pattern).describe(description);
const flag = (description: string): z.ZodBoolean => z.boolean().describe(description);
const port = (description: string): z.ZodInt => z.int().min(1024).max(65_535).describe(description);
const strings = (description: string): z.ZodType => z.record(z.string(), z.string()).optional().describe(description);
const objects = (description: string): z.ZodType => z.array(z.looseObject({})).optional().describe(description);

/** An object that is one value, and not a group of values. It is either empty or has all of `required`. */
function reference(description: string, required: string[], optional: string[] = []): z.ZodType {
  const keys = [...required, ...optional];
  return z
    .strictObject(Object.fromEntries(keys.map((key) => [key, z.string().min(1).optional()])))
    .meta({ description, dependencies: Object.fromEntries(keys.map((key) => [key, required])) })
    .optional();
}

const namespaceNames = z.array(z.string().regex(/^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$/));

const image = z.strictObject({
  repository: text('The name of the image under image.registry.', /^[^\s@]+$/),
  tag: text("Empty: the chart's appVersion, unless there is a digest.", /^(\w[\w.-]{0,127})?$/),
  digest: text('Pins the image: sha256 and 64 hex digits, with a colon between.', /^(sha256:[0-9a-f]{64})?$/),
});

const pullSecrets = (description: string): z.ZodType =>
  z.array(z.strictObject({ name: z.string().min(1) })).describe(`A list of {name}. ${description}`);

const quantity = z.union([z.number().min(0), z.string().regex(/^(\d+\.?\d*|\.\d+)([KMGTPE]i|[numkMGTPE]|[eE]\d+)?$/)]);
const quantities = z.record(z.string(), quantity).optional();
const resources = (description: string): z.ZodType =>
  z.strictObject({ requests: quantities, limits: quantities }).optional().describe(description);

const controller = z.strictObject({
  image,
  imagePullSecrets: pullSecrets("Secrets in the release's namespace."),
  replicas: z
    .int()
    .min(0)
    .max(100)
    .describe('All answer admission, and one leads. While none is up, pods with an agent cannot be created.'),
  logLevel: z.enum(['debug', 'info', 'warn', 'error']).describe('The least level that is logged.'),
  resources: resources('Requests and limits. Checking a schema may take two threads of 192 MiB beside the caches.'),
  podDisruptionBudget: z.strictObject({ enabled: flag('Lets a drain take only one replica at a time.') }),
  podLabels: strings('Further labels for the pods.'),
  podAnnotations: strings('Annotations for the pods.'),
  nodeSelector: strings('As in a pod.'),
  tolerations: objects('As in a pod.'),
  affinity: z.looseObject({}).optional().describe('As in a pod. Empty: the replicas prefer different nodes.'),
  topologySpreadConstraints: objects('As in a pod.'),
  priorityClassName: text('As in a pod. A system class comes with the ResourceQuota that GKE requires for it.'),
  seccompProfile: flag("Asks for the runtime's default profile, which OpenShift's anyuid refuses.").optional(),
  hostNetwork: flag('For clusters whose API server cannot reach pod IPs. Both ports must then be free on the nodes.'),
  webhookPort: port('HTTPS, for the API server.'),
  metricsPort: port('HTTP, for /metrics and the probes.'),
});

const agent = z.strictObject({
  image,
  imagePullSecrets: pullSecrets('Added to each pod that gets this image, so the Secrets must exist in its namespace.'),
  resources: resources('Requests and limits, where a set gives none.'),
  allowRoot: flag('In a pod that may itself run as root, to own private files or to signal the app.').optional(),
  initContainer: flag(
    "Whether every pod gets its first files from an init container, which starts it later. Unset: only if the image is pinned apart from the controller's, since an older agent needs that.",
  ).optional(),
  configMapName: text("The default for sidecar type custom: a ConfigMap in the release's namespace."),
  sidecarSetRef: reference('The default for sidecar type sidecarset: {name, containerName}.', [
    'name',
    'containerName',
  ]),
});

const receiver = z.strictObject({ format: z.enum(FORMATS), events: z.array(z.enum(EVENTS)).min(1).optional() });

const notifications = z
  .strictObject({
    clusterName: text('How messages name this cluster. Required with a receiver.', /^[\w .:/@()-]{0,100}$/),
    secretName: text(
      "A Secret in the release's namespace, with each receiver's URL under the receiver's name. Required with a receiver.",
      /^([a-z0-9]([a-z0-9.-]{0,251}[a-z0-9])?)?$/,
    ),
    receivers: z.record(z.string().regex(/^[A-Za-z0-9][\w.-]{0,62}$/), receiver).meta({
      description: `Up to ${MAX_RECEIVERS}, by name, each {format, events}. The formats are ${FORMATS.join(', ')}, and the events ${EVENTS.join(', ')}.`,
      maxProperties: MAX_RECEIVERS,
    }),
  })
  // `--reuse-values` from a release without them brings only those that are set.
  .partial()
  .meta({
    if: { required: ['receivers'], properties: { receivers: { minProperties: 1 } } },
    // oxlint-disable-next-line unicorn/no-thenable -- a keyword of JSON Schema
    then: {
      required: ['clusterName', 'secretName'],
      properties: { clusterName: { minLength: 1 }, secretName: { minLength: 1 } },
    },
  })
  .optional();

function monitoring(alertNames: string[]): z.ZodType {
  return z.strictObject({
    serviceMonitor: z.strictObject({
      enabled: flag("Has the controller scraped. It needs the Prometheus Operator's CRDs."),
      labels: strings("Labels that your Prometheus's serviceMonitorSelector asks for."),
      interval: text("How often to scrape, such as 30s. Empty: Prometheus's default.", /^(\d+(ms|s|m|h))*$/),
      relabelings: objects('As in a ServiceMonitor.'),
      metricRelabelings: objects('As in a ServiceMonitor.'),
    }),
    alerts: z.strictObject({
      enabled: flag("Adds a PrometheusRule. It needs the Prometheus Operator's CRDs."),
      labels: strings("Labels that your Prometheus's ruleSelector asks for."),
      alertLabels: strings('Labels to put on every alert, for routing.'),
      disabled: z.array(z.enum(alertNames)).describe('The names of alerts to leave out.'),
    }),
    dashboard: z.strictObject({
      enabled: flag('Adds a ConfigMap with a Grafana dashboard.'),
      namespace: text("Where Grafana looks for dashboards. Empty: the release's namespace."),
      labels: strings("Labels by which Grafana's sidecar finds it."),
      annotations: strings('Annotations, such as the one that names its folder.'),
    }),
  });
}

export function valuesSchema(alertNames: string[]): Schema {
  const values = z.strictObject({
    image: z.strictObject({
      registry: text(
        'Where both images are, such as registry.example.com/platform, with no scheme.',
        /^([\w.:[\]-]+(\/[\w.-]+)*\/?)?$/,
      ),
      pullPolicy: z.enum(['Always', 'IfNotPresent', 'Never']).describe('For both images.'),
    }),
    namespaces: namespaceNames.describe(
      'The namespaces to serve. Empty: all. The controller keeps its cluster-wide role either way.',
    ),
    controller,
    agent,
    adoption: z
      .strictObject({
        failurePolicy: z
          .enum(['Ignore', 'Fail'])
          .describe(
            'For an adopted pod while no replica answers: Ignore starts it on the originals, and Fail refuses it.',
          ),
      })
      .optional(),
    webhook: z
      .strictObject({
        clientCA: z
          .string()
          .regex(/^$|-----BEGIN CERTIFICATE-----/)
          .optional()
          .describe(
            "The CA of the API server's [client certificate](../security.md#the-webhook), as PEM. Empty: any caller is answered.",
          ),
        clientNames: z
          .array(z.string())
          .optional()
          .describe("That certificate's common name. Empty: any that this CA has signed."),
      })
      .optional(),
    presets: z
      .looseObject({})
      .meta({
        description: 'Your own presets, by name, in the form that [Presets](presets.md#your-own) gives.',
        propertyNames: {
          pattern: '^[a-z][-a-z0-9]{0,62}$',
          not: { enum: ['rollout', 'restart', 'watch', 'true', 'false'] },
        },
        additionalProperties: {
          ...z.toJSONSchema(presetSchema, { target: 'draft-7', io: 'input' }),
          $schema: undefined,
        },
      })
      .optional(),
    secrets: z
      .strictObject({
        enabled: flag('Lets the controller read and write Secrets, so that they can be adopted.'),
        namespaces: namespaceNames.describe('Where it may. They must exist. Empty: everywhere.'),
      })
      // `--reuse-values` from a release without them brings only the one that is set.
      .partial()
      .optional(),
    rollout: z.strictObject({
      allowedWebhookHosts: z
        .array(z.string().regex(/^((\*\.)?[\w.-]+|\[[0-9a-fA-F:]+\])(:\d+)?$/))
        .describe('The hosts that gates may call: host, host:port or *.domain. Empty: gates are refused.'),
    }),
    prometheus: z.strictObject({
      url: text('Where canaryMetric is asked. Empty: canaryMetric is refused.', /^(https?:\/\/[^\s/]\S*)?$/),
    }),
    triggers: z.strictObject({
      secrets: flag('Lets Secrets trigger restarts. The controller can then read every Secret in the cluster.'),
      reloaderAnnotations: flag('Also honours the annotations of Stakater Reloader.'),
      reloaderIgnoredNamespaces: namespaceNames.optional().describe("Where Reloader's annotations are not honoured."),
      restartsPerMinute: z.number().positive().describe('How many workloads triggers may restart in a minute.'),
    }),
    notifications,
    certManager: z.strictObject({
      enabled: flag("Lets cert-manager issue the webhook's certificate, in place of the controller."),
      issuerRef: reference('{name, kind, group}. Empty: a CA that the chart sets up.', ['name'], ['kind', 'group']),
    }),
    rbac: z.strictObject({ aggregate: flag('Gives the view, edit and admin roles their usual rights on sets.') }),
    monitoring: monitoring(alertNames),
    networkPolicy: z.strictObject({
      enabled: flag("Adds a NetworkPolicy for the controller's pods."),
      webhookFrom: objects("The peers that may call the webhook: the API server's addresses. Empty: all."),
      metricsFrom: objects('The peers that may read the metrics. Empty: all.'),
      egress: z
        .array(z.looseObject({}))
        .min(1)
        .describe('Egress rules. The controller calls the API server, DNS, agents, gates, Prometheus and receivers.'),
    }),
    global: z.looseObject({}).optional().describe('Ignored. A parent chart passes it.'),
    enabled: z.boolean().optional().describe("Ignored. A parent chart's condition may read it."),
  });
  return z.toJSONSchema(values, { target: 'draft-7' }) as Schema;
}

export function valuesReference(schema: Schema, defaults: unknown): string {
  // A group has no description of its own.
  const leaves = (field: Field): Field[] =>
    field.schema.description ? [field] : childrenOf(field.schema, field.path).flatMap(leaves);
  const rows = childrenOf(schema)
    .flatMap(leaves)
    .map(({ path, schema: leaf }) => {
      const value = path.split('.').reduce((parent, key) => (parent as Record<string, unknown>)[key], defaults);
      const type = leaf.items?.enum ? 'list of string' : typeOf(leaf);
      return [code(path), type, value === undefined ? '' : code(value), prose(leaf.description)];
    });
  return `# Chart values

Helm refuses a key that is not listed here, and a value of the wrong form. A change under \`agent\` reaches only pods created after it. [Install](../install.md) has the commands.

${table(['Value', 'Type', 'Default', 'Description'], rows)}
`;
}
