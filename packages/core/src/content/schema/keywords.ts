import type { ErrorObject, FuncKeywordDefinition } from 'ajv';
import { clip } from '../findings.ts';
import { fingerprint, type Fields } from '../value.ts';
import { celValueOf, RULES_KEYWORD, type Rule, type Violation } from './rules.ts';

type Check = (value: unknown) => Violation[];

/**
 * Our own keywords, and three of ajv's made anew: its comparison throws on a key such as `valueOf`, and its
 * `uniqueItems` is quadratic.
 */
export function keywordsFor(root: Fields, rules: ReadonlyMap<unknown, Rule[]>): FuncKeywordDefinition[] {
  return [
    keyword('const', (allowed: unknown) => oneOf([allowed], 'must be')),
    keyword('enum', (allowed: unknown[]) => oneOf(allowed, 'must be one of')),
    keyword('uniqueItems', (wanted: boolean) => (value) => (wanted && Array.isArray(value) ? repeats(value) : [])),
    keyword('x-kubernetes-int-or-string', (wanted: boolean) => (value) => {
      const fits = !wanted || typeof value === 'string' || Number.isInteger(value);
      return fits ? [] : [{ at: [], message: 'must be an integer or a string' }];
    }),
    keyword(RULES_KEYWORD, (_: unknown, schema) => (value) => {
      // As in Kubernetes, a rule is not asked about a null.
      if (value === null && schema !== root) return [];
      const self = celValueOf(value, [schema], root);
      return (rules.get(schema) ?? []).flatMap((rule) => rule(self) ?? []);
    }),
  ];
}

function keyword<T>(name: string, prepare: (setting: T, schema: unknown) => Check): FuncKeywordDefinition {
  return {
    keyword: name,
    errors: true,
    compile(setting: T, schema) {
      const check = prepare(setting, schema);
      const validate: ((value: unknown) => boolean) & { errors?: Partial<ErrorObject>[] } = (value) => {
        validate.errors = check(value).map((violation) => ({ keyword: name, params: { violation, value } }));
        return validate.errors.length === 0;
      };
      return validate;
    },
  };
}

function oneOf(allowed: unknown[], lead: string): Check {
  const prints = new Set(allowed.map(fingerprint));
  const message = `${lead} ${clip(allowed.map((value) => JSON.stringify(value)).join(', '), 250)}`;
  return (value) => (prints.has(fingerprint(value)) ? [] : [{ at: [], message }]);
}

function repeats(items: unknown[]): Violation[] {
  const firsts = new Map<string, number>();
  return items.map(fingerprint).flatMap((print, i) => {
    const first = firsts.get(print);
    if (first !== undefined) return [{ at: [i], message: `must not repeat entry ${first}` }];
    firsts.set(print, i);
    return [];
  });
}
