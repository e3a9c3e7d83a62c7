import type { CelInput } from '@bufbuild/cel';
import { clip } from '../findings.ts';
import { MAX_RULE_LENGTH } from '../limits.ts';
import { fieldOf, isFields, type Flaw, type Path } from '../value.ts';
import { RuleError, type Cel } from './cel.ts';
import { PatternError } from './pattern.ts';
import { resolveRef } from './ref.ts';

export const RULES_KEYWORD = 'x-kubernetes-validations';

export interface Violation extends Flaw {
  /** The rule gave no result, most often because of another violation in what it reads. */
  unevaluable?: true;
}

export type Rule = (self: CelInput) => Violation | undefined;

const FIELD_STEP = /\.([^.[\]']+)|\['([^']*)'\]/gy;

/** Returns a rule or its flaws, with paths from the rule's own entry. */
export function compileRule(entry: unknown, cel: Cel): Rule | Flaw[] {
  if (!isFields(entry)) return [{ at: [], message: 'must be an object with a rule' }];
  const { rule, message, fieldPath = '', ...others } = entry;
  const flaws = Object.keys(others).map((key): Flaw => {
    const why = key === 'messageExpression' ? ', since it could put values into Events' : '';
    return { at: [key], message: `is not supported${why}: a rule has rule, message and fieldPath` };
  });
  if (message !== undefined && typeof message !== 'string')
    flaws.push({ at: ['message'], message: 'must be a string' });
  const at = parseFieldPath(fieldPath);
  if (!at) flaws.push({ at: ['fieldPath'], message: "must be a path such as .a.b or .a['b.c']" });
  if (typeof rule !== 'string' || rule.length > MAX_RULE_LENGTH) {
    return [...flaws, { at: ['rule'], message: `must be a CEL expression of up to ${MAX_RULE_LENGTH} characters` }];
  }

  try {
    const program = cel.compile(rule);
    if (!at || flaws.length > 0) return flaws;
    const text = clip(rule.trim().replace(/\s+/g, ' '), 120);
    const failure = typeof message === 'string' && message.trim() ? message.trim() : `failed rule: ${text}`;
    return (self) => {
      const result = program(self);
      if (result === 'holds') return undefined;
      if (result === 'fails') return { at, message: failure };
      return { at: [], message: `the rule "${text}" cannot be evaluated: ${result.unevaluable}`, unevaluable: true };
    };
  } catch (error) {
    if (!(error instanceof RuleError || error instanceof PatternError)) throw error;
    return [...flaws, { at: ['rule'], message: error.message }];
  }
}

function parseFieldPath(text: unknown): Path | undefined {
  if (typeof text !== 'string') return undefined;
  const steps = [...text.matchAll(FIELD_STEP)];
  return steps.map(([step]) => step).join('') === text ? steps.map((step) => step[1] ?? step[2] ?? '') : undefined;
}

/** As in Kubernetes, a whole number is an int, unless its schema has `type: number`. */
export function celValueOf(value: unknown, schemas: unknown[], root: unknown): CelInput {
  if (typeof value !== 'number' && (typeof value !== 'object' || value === null)) return value as CelInput;

  const applying = new Set(schemas.filter(isFields));
  for (const schema of applying) {
    const target = typeof schema.$ref === 'string' ? resolveRef(schema.$ref, root) : undefined;
    for (const other of [target, schema.allOf].flat()) if (isFields(other)) applying.add(other);
  }
  const all = [...applying];

  if (typeof value === 'number') {
    const types = all.flatMap(({ type }) => type);
    const double = types.includes('number') && !types.includes('integer');
    return Number.isInteger(value) && Math.abs(value) < 2 ** 63 && !double ? BigInt(value) : value;
  }
  if (Array.isArray(value)) {
    const items = all.map((schema) => schema.items);
    return value.map((item) => celValueOf(item, items, root));
  }
  const fields = Object.entries(value).map(([key, child]): [string, CelInput] => {
    const below = all.map((schema) => fieldOf(schema.properties, key) ?? schema.additionalProperties);
    return [key, celValueOf(child, below, root)];
  });
  return new Map(fields);
}
