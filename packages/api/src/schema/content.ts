import { z } from 'zod';
import { configMapRef, openObject, stringMap } from './common.ts';

export type { ConfigMapRef } from './common.ts';

const source = z.strictObject({
  configMapRef: z
    .strictObject({
      name: z.string().describe("The name of a ConfigMap in the set's namespace."),
      optional: z.boolean().optional().describe('Whether the ConfigMap may be absent.'),
    })
    .describe('A ConfigMap whose keys become files.'),
});

const profile = z.strictObject({
  file: z.string().describe('The JSON or YAML file that the profile applies to.'),
  schema: openObject(
    'JSON Schema, with CEL rules under x-kubernetes-validations. Fields that it does not name pass through.',
  ).optional(),
  defaults: openObject("Values that lie under a structured file's own, merged deeply.").optional(),
  enforced: openObject(
    "Values that lie over a structured file's own, merged deeply. List entries are added to the file's.",
  ).optional(),
  configMapRef: configMapRef
    .optional()
    .describe('A ConfigMap with any of the keys schema, defaults and enforced, in place of those fields.'),
});

export const contentFields = {
  customVersion: z
    .string()
    .max(128)
    .optional()
    .describe('An alias of this content. It names one content only. Changing it alone reloads nothing.'),
  data: stringMap('Text files, by name.').optional(),
  binaryData: stringMap('Binary files, by name, in base64.').optional(),
  dataFrom: z.array(source).max(64).optional().describe('Existing ConfigMaps. An edit of one makes a revision.'),
  structuredData: z
    .record(z.string(), openObject('The values of one file.'))
    .optional()
    .describe('Files as objects, by name. A name that ends in .json is rendered as JSON, any other as YAML.'),
  profiles: z.array(profile).max(64).optional().describe('Schemas, defaults and enforced values for files.'),
  targetRevisionName: z
    .string()
    .optional()
    .describe('Roll to this stored revision instead of the content above: an id, a name or a customVersion.'),
};

export type Profile = z.infer<typeof profile>;
