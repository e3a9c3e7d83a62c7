import { sortedEntries } from '../json.ts';
import { isFields, type Fields } from './value.ts';

// The bytes make the revision, so any change here rolls out to every pod. That is why no library chooses them.

const INDENT = '  ';
const PLAIN = /^[A-Za-z/][\w./-]*$/;
/** What fits PLAIN, and is no string to some reader of YAML 1.1 or 1.2. */
const RESERVED = /^(?:y|n|yes|no|on|off|true|false|null|e-?\d+)$/i;
/** What JSON leaves as it is, and YAML forbids or takes for a line break. */
const UNPRINTABLE = /[\u007f-\u009f\u2028\u2029\ufeff\ufffe\uffff]/g;
/** YAML looks 1,024 characters ahead for the colon of a key, and some readers count bytes. */
const MAX_IMPLICIT_KEY = 256;

export function renderFile(name: string, values: Fields): string {
  return `${name.endsWith('.json') ? json(values, '') : yaml(values, '')}\n`;
}

function json(value: unknown, indent: string): string {
  if (!hasChildren(value)) return JSON.stringify(value);
  const inner = indent + INDENT;
  const block = (lines: string[]): string => `\n${inner}${lines.join(`,\n${inner}`)}\n${indent}`;
  if (Array.isArray(value)) return `[${block(value.map((item) => json(item, inner)))}]`;
  return `{${block(sortedEntries(value).map(([key, child]) => `${JSON.stringify(key)}: ${json(child, inner)}`))}}`;
}

/** The caller has indented the first line. */
function yaml(value: unknown, indent: string): string {
  if (!hasChildren(value)) return yamlScalar(value);
  const inner = indent + INDENT;
  if (Array.isArray(value)) return value.map((item) => `- ${yaml(item, inner)}`).join(`\n${indent}`);
  const entries = sortedEntries(value).map(([name, child]) => {
    const key = yamlScalar(name);
    const head = key.length > MAX_IMPLICIT_KEY ? `? ${key}\n${indent}:` : `${key}:`;
    return head + (hasChildren(child) ? `\n${inner}` : ' ') + yaml(child, inner);
  });
  return entries.join(`\n${indent}`);
}

function yamlScalar(value: unknown): string {
  // YAML 1.1 takes 1e-7 for a string: a float needs its dot.
  if (typeof value === 'number') return String(value).replace(/^(-?\d)e/, '$1.0e');
  if (typeof value === 'string' && PLAIN.test(value) && !RESERVED.test(value)) return value;
  return JSON.stringify(value).replace(UNPRINTABLE, (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

function hasChildren(value: unknown): value is Fields | unknown[] {
  return Array.isArray(value) ? value.length > 0 : isFields(value) && Object.keys(value).length > 0;
}
