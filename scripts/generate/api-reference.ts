import { API_VERSION, KIND, openApiSchema } from '@configmapset/api';
import { childrenOf, code, type Field, prose, type Schema, table, typeOf } from './fields.ts';

const INT32_MAX = 2 ** 31 - 1;

const INTRODUCTION = `# Fields

\`${API_VERSION}\`, kind \`${KIND}\`, short name \`cms\`, namespaced. \`kubectl explain cms.spec\` gives the same descriptions. A set either [adopts a workload](../concepts.md#changing-the-settings) by \`workloadRef\`, or [holds files](../how-to/own-files.md) for the pods of its \`selector\`.`;

export function apiReference(): string {
  const roots = childrenOf(openApiSchema()).filter(hasChildren);
  return `${[INTRODUCTION, ...roots.flatMap(sections)].join('\n\n')}\n`;
}

function hasChildren({ schema }: Field): boolean {
  return childrenOf(schema).length > 0;
}

/** One table for an object, and then those of the objects in it. */
function sections({ path, schema }: Field): string[] {
  const children = childrenOf(schema, path);
  const level = '#'.repeat(Math.min(path.split('.').length + 1, 4));
  return [
    `${level} ${code(path)}`,
    prose(schema.description),
    table(['Field', 'Type', 'Default', 'Description'], children.map(row)),
    ...children.filter(hasChildren).flatMap(sections),
  ];
}

function row(field: Field): string[] {
  const { path, schema, required } = field;
  const name = code(path.split('.').at(-1));
  const anchor = path.toLowerCase().replaceAll(/\W/g, '');
  const fallback = schema.default === undefined || hasChildren(field) ? '' : code(schema.default);
  return [
    hasChildren(field) ? `[${name}](#${anchor})` : name,
    typeOf(schema) + bounds(schema),
    required && path.startsWith('spec') ? 'required' : fallback,
    prose(schema.description),
  ];
}

function bounds({ minimum, maximum = INT32_MAX, maxItems }: Schema): string {
  if (maxItems !== undefined) return `, at most ${maxItems}`;
  if (minimum === undefined) return '';
  return maximum < INT32_MAX ? `, ${minimum} to ${maximum}` : `, ${minimum} or more`;
}
