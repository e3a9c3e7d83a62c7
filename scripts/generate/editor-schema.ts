import { z } from 'zod';
import { API_VERSION, KIND, openApiSchema, specSchema } from '@configmapset/api';

/** A manifest as a user writes it. Unlike the CRD's schema it refuses unknown fields, so an editor marks a typo. */
export function editorSchema(): object {
  const strings = z.record(z.string(), z.string()).optional();
  const manifest = z
    .strictObject({
      apiVersion: z.literal(API_VERSION),
      kind: z.literal(KIND),
      metadata: z.looseObject({
        name: z.string().optional(),
        namespace: z.string().optional(),
        labels: strings,
        annotations: strings,
      }),
      spec: specSchema,
      status: z.looseObject({}).optional().describe('Written by the controller.'),
    })
    .meta({ title: KIND, description: String(openApiSchema().description) });
  return z.toJSONSchema(manifest, {
    target: 'draft-7',
    io: 'input',
    override: ({ jsonSchema }) => {
      for (const key of Object.keys(jsonSchema)) if (key.startsWith('x-kubernetes-')) delete jsonSchema[key];
    },
  });
}
