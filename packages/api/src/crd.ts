import { z } from 'zod';
import { GROUP, KIND, PLURAL, VERSION } from './configmapset.ts';
import { specSchema } from './schema/spec.ts';
import { statusSchema } from './schema/status.ts';

const DESCRIPTION = 'ConfigMapSet rolls versions of config files out to running pods, in place.';

/** The structural form that a CRD demands: no unions, and no `additionalProperties` beside `properties`. */
function structural(schema: z.ZodType): Record<string, unknown> {
  return z.toJSONSchema(schema, {
    target: 'openapi-3.0',
    io: 'input',
    override: ({ jsonSchema }) => {
      if (jsonSchema['x-kubernetes-int-or-string']) delete jsonSchema.anyOf;
      if (jsonSchema.properties || jsonSchema['x-kubernetes-preserve-unknown-fields'])
        delete jsonSchema.additionalProperties;
      if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) {
        delete jsonSchema.minimum;
        delete jsonSchema.maximum;
        jsonSchema.format = 'int64';
      }
    },
  });
}

export function openApiSchema(): Record<string, unknown> {
  return {
    description: DESCRIPTION,
    type: 'object',
    required: ['spec'],
    properties: {
      apiVersion: { type: 'string' },
      kind: { type: 'string' },
      metadata: { type: 'object' },
      spec: structural(specSchema),
      // Without a status, kstatus would take a set that no controller has seen for Current.
      status: { ...structural(statusSchema), default: { observedGeneration: -1 } },
    },
  };
}

export function customResourceDefinition(): Record<string, unknown> {
  const ready = '.status.conditions[?(@.type=="Ready")]';
  return {
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: {
      name: `${PLURAL}.${GROUP}`,
      // Deleting the CRD would delete every set, so it outlives the release.
      annotations: { 'helm.sh/resource-policy': 'keep', 'argocd.argoproj.io/sync-options': 'Delete=false' },
    },
    spec: {
      group: GROUP,
      scope: 'Namespaced',
      names: { kind: KIND, listKind: `${KIND}List`, plural: PLURAL, singular: KIND.toLowerCase(), shortNames: ['cms'] },
      versions: [
        {
          name: VERSION,
          served: true,
          storage: true,
          subresources: { status: {} },
          additionalPrinterColumns: [
            { name: 'Pods', type: 'integer', jsonPath: '.status.replicas' },
            { name: 'Updated', type: 'integer', jsonPath: '.status.updatedReplicas' },
            { name: 'Available', type: 'integer', jsonPath: '.status.availableReplicas' },
            { name: 'Version', type: 'string', jsonPath: '.status.updateCustomVersion' },
            { name: 'Ready', type: 'string', jsonPath: `${ready}.status` },
            { name: 'Reason', type: 'string', jsonPath: `${ready}.reason` },
            { name: 'Age', type: 'date', jsonPath: '.metadata.creationTimestamp' },
            { name: 'Current', type: 'string', jsonPath: '.status.currentRevision', priority: 1 },
            { name: 'Update', type: 'string', jsonPath: '.status.updateRevision', priority: 1 },
            { name: 'Message', type: 'string', jsonPath: `${ready}.message`, priority: 1 },
          ],
          schema: { openAPIV3Schema: openApiSchema() },
        },
      ],
    },
  };
}
