/** The part of JSON Schema that the generators read. */
export interface Schema {
  type?: string;
  description?: string;
  properties?: Record<string, Schema>;
  additionalProperties?: Schema | boolean;
  items?: Schema;
  required?: string[];
  enum?: string[];
  anyOf?: Schema[];
  default?: unknown;
  minimum?: number;
  maximum?: number;
  maxItems?: number;
  'x-kubernetes-int-or-string'?: boolean;
}

export interface Field {
  /** From the schema that was walked, such as `containers[].name`. */
  path: string;
  schema: Schema;
  required: boolean;
}

/** The fields that a schema names, or that its items do. */
export function childrenOf(parent: Schema, prefix = ''): Field[] {
  const { properties = {}, required = [] } = parent.items ?? parent;
  const start = prefix && `${prefix}${parent.items ? '[]' : ''}.`;
  return Object.entries(properties).map(([name, schema]) => ({
    path: start + name,
    schema,
    required: required.includes(name),
  }));
}

export function typeOf(schema: Schema): string {
  const { type = 'any', items, additionalProperties: values, properties } = schema;
  if (schema['x-kubernetes-int-or-string']) return 'integer or string';
  if (schema.enum) return schema.enum.map(code).join(', ');
  if (items) return `list of ${typeOf(items)}`;
  if (!properties && typeof values === 'object' && Object.keys(values).length > 0) return `map of ${typeOf(values)}`;
  return schema.anyOf?.map(typeOf).join(' or ') ?? type;
}

export function code(value: unknown): string {
  return `\`${typeof value === 'string' && value !== '' ? value : JSON.stringify(value)}\``;
}

/** Keeps Markdown from reading a description's `<set>`, `*.domain` or `$(NAME)` as markup. */
export function prose(text = ''): string {
  return text.replaceAll(/[<*$|]/g, '\\$&');
}

export function table(header: string[], rows: string[][]): string {
  const line = (cells: string[]): string => `| ${cells.join(' | ')} |`;
  return [line(header), `|${'---|'.repeat(header.length)}`, ...rows.map(line)].join('\n');
}
