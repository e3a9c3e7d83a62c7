import { presetSchema, type Preset } from '@configmapset/api';
import { presetsWith } from '@configmapset/core/presets';
import { z } from 'zod';
import { childrenOf, code, prose, table, typeOf, type Field, type Schema } from './fields.ts';

export function presetsReference(): string {
  const presets = [...presetsWith(undefined)].sort(([a], [b]) => a.localeCompare(b));
  const rowOf = ([name, { description, preflight, restartFor = [] }]: [string, Preset]): string[] => [
    code(name),
    prose(description),
    preflight ? code(preflight.command.join(' ')) : '',
    restartFor.map(code).join(', '),
  ];
  // The hooks and the proof have the fields of `effectPolicy`.
  const withChildren = (field: Field): Field[] =>
    field.path.includes('.') ? [field] : [field, ...childrenOf(field.schema, field.path)];
  const fields = childrenOf(z.toJSONSchema(presetSchema, { io: 'input' }) as Schema).flatMap(withChildren);
  return `# Presets

A preset knows how one program reloads, and what proves that it did. Give its name as the value of \`configmapset.kruise.io/auto\`, or in \`effectPolicy.preset\`. A program that refuses a reload goes on serving its old config, and the revision fails.

${table(['Preset', 'Takes a change', 'Preflight', 'Restarts for'], presets.map(rowOf))}

A preset counts only a reload that it can prove, and otherwise restarts the container. \`kubectl cms status\` says why, and [Adoption](../internals/adoption.md#presets) has the rules.

## Your own

Add presets to the chart's values. One with a built-in name takes its place.

\`\`\`yaml
presets:
  gateway:
    description: Our API gateway.
    programs: [gateway]
    port: {default: 9901, names: [admin], flag: --admin-address}
    reload:
      postHook:
        httpGet: [{method: POST, path: /reload}]
      verify:
        httpGet: {path: /metrics}
        match: '^config_reloads_total \\d+'
        changed: true
    preflight: {command: [gateway, validate], flags: [--config]}
    restartFor: ['/etc/gateway/bootstrap.yaml']
\`\`\`

${table(
  ['Field', 'Type', 'Description'],
  fields.map(({ path, schema }) => [code(path), typeOf(schema), prose(schema.description)]),
)}
`;
}
