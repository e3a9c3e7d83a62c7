import { fullFormats } from 'ajv-formats/dist/formats.js';
import { sortedEntries } from '../../json.ts';
import { MAX_REF_CHAIN, MAX_RULES, MAX_SUBSCHEMAS } from '../limits.ts';
import { isFields, type Fields, type Flaw, type Path } from '../value.ts';
import type { Cel } from './cel.ts';
import { groupFinder } from './groups.ts';
import { compilePattern } from './pattern.ts';
import { resolveRef } from './ref.ts';
import { compileRule, RULES_KEYWORD, type Rule } from './rules.ts';

const words = (text: string): Set<string> => new Set(text.trim().split(/\s+/));

/** Their value is a schema, or a list of them. */
const APPLICATORS = words(`allOf anyOf oneOf not if then else items prefixItems additionalItems unevaluatedItems
  contains additionalProperties unevaluatedProperties propertyNames`);
/** Their value holds schemas by name. */
const MAPS = words('properties patternProperties dependencies dependentSchemas $defs definitions');
/** Their schemas judge the very value that their parent does. */
const IN_PLACE = [...words('allOf anyOf oneOf not if then else')];
const LEAVES = words(`type nullable enum const minimum maximum exclusiveMinimum exclusiveMaximum multipleOf
  minLength maxLength pattern format minItems maxItems uniqueItems minContains maxContains
  minProperties maxProperties required dependentRequired $ref ${RULES_KEYWORD}
  x-kubernetes-int-or-string x-kubernetes-preserve-unknown-fields
  title description $comment default example examples deprecated readOnly writeOnly`);

interface Layout {
  subschemas: Map<unknown, Path>;
  /** The groups of definitions, and the schemas that lie directly in one. */
  groups: Set<unknown>;
  members: Map<unknown, Path>;
  /** Of subschemas, with YAML aliases expanded, as each is compiled on its own. */
  count: number;
}

export interface Inspection extends Pick<Layout, 'groups' | 'members'> {
  flaws: Flaw[];
  /** By the subschema that holds them. */
  rules: Map<unknown, Rule[]>;
  /** The first `default`, if any. */
  defaultAt?: Path;
}

/** Finds all that would be ignored, fetched or too costly, also in definitions that nothing uses yet. */
export function inspectSchema(root: Fields, cel: Cel): Inspection {
  const { subschemas, count, groups, members } = layoutOf(root);
  const ruleCount = [...subschemas.keys()].flatMap((schema) => (schema as Fields)[RULES_KEYWORD] ?? []).length;
  const result: Inspection = { flaws: [], rules: new Map(), groups, members };
  if (count > MAX_SUBSCHEMAS) result.flaws.push({ at: [], message: `has more than ${MAX_SUBSCHEMAS} subschemas` });
  if (ruleCount > MAX_RULES) result.flaws.push({ at: [], message: `has more than ${MAX_RULES} rules` });
  if (result.flaws.length > 0) return result;

  const fanOut = fanOutCounter(root);
  const [, fansOutAt] = subschemas.entries().find(([schema]) => fanOut(schema) > MAX_SUBSCHEMAS) ?? [];
  if (fansOutAt) {
    const message = `its $refs form a loop, or apply more than ${MAX_SUBSCHEMAS} subschemas to one value`;
    result.flaws.push({ at: fansOutAt, message });
  }

  const isSubschema = (value: unknown): boolean => typeof value === 'boolean' || subschemas.has(value);
  for (const [schema, at] of subschemas) {
    for (const [keyword, value] of sortedEntries(schema as Fields)) {
      const here = [...at, keyword];
      const flag = (message: string, ...below: Path): void =>
        void result.flaws.push({ at: [...here, ...below], message });

      const message = keywordError(keyword, value);
      if (message) flag(message);
      else if (keyword === 'default') result.defaultAt ??= here;
      else if (keyword === '$ref' && !(typeof value === 'string' && isSubschema(resolveRef(value, root)))) {
        flag('must point to a schema within this one, as #/$defs/name does: nothing is fetched');
      } else if (keyword === RULES_KEYWORD && Array.isArray(value)) {
        const rules = value.map((entry) => compileRule(entry, cel));
        for (const [i, rule] of rules.entries()) {
          if (Array.isArray(rule)) for (const flaw of rule) flag(flaw.message, i, ...flaw.at);
        }
        result.rules.set(
          schema,
          rules.filter((rule) => typeof rule === 'function'),
        );
      }
    }
  }
  return result;
}

function layoutOf(root: Fields): Layout {
  const layout: Layout = { subschemas: new Map(), groups: new Set(), members: new Map(), count: 0 };
  const membersOf = groupFinder(root, (keyword) => MAPS.has(keyword) || APPLICATORS.has(keyword));
  const visitDefinition = (entry: unknown, at: Path, isMember = false): void => {
    const members = membersOf(entry);
    if (members) layout.groups.add(entry);
    else if (isMember) layout.members.set(entry, at);
    if (!members) return visit(entry, at);
    for (const [name, member] of members) visitDefinition(member, [...at, name], true);
  };
  const visit = (schema: unknown, at: Path): void => {
    if (!isFields(schema)) return;
    if (!layout.subschemas.has(schema)) layout.subschemas.set(schema, at);
    layout.count++;
    for (const [keyword, value] of sortedEntries(schema)) {
      if (MAPS.has(keyword) && isFields(value)) {
        const visitChild = keyword === '$defs' || keyword === 'definitions' ? visitDefinition : visit;
        for (const [name, child] of sortedEntries(value)) visitChild(child, [...at, keyword, name]);
      } else if (APPLICATORS.has(keyword) && Array.isArray(value)) {
        for (const [i, child] of value.entries()) visit(child, [...at, keyword, i]);
      } else if (APPLICATORS.has(keyword)) {
        visit(value, [...at, keyword]);
      }
    }
  };
  visit(root, []);
  return layout;
}

/** Counts the subschemas that judge one value, with references followed. A loop counts as infinitely many. */
function fanOutCounter(root: Fields): (schema: unknown) => number {
  const counts = new Map<unknown, number>();
  const count = (schema: unknown, depth: number): number => {
    if (!isFields(schema)) return 0;
    const known = depth > MAX_REF_CHAIN ? Infinity : counts.get(schema);
    if (known !== undefined) return known;
    counts.set(schema, Infinity);
    const target = typeof schema.$ref === 'string' ? resolveRef(schema.$ref, root) : undefined;
    const children = [target, ...IN_PLACE.flatMap((keyword) => schema[keyword])];
    const total = children.reduce<number>((sum, child) => sum + count(child, depth + 1), 1);
    counts.set(schema, total);
    return total;
  };
  return (schema) => count(schema, 0);
}

function keywordError(keyword: string, value: unknown): string | undefined {
  if (keyword === '$id' || keyword === '$schema') return 'is supported only at the top of the schema';
  if (![APPLICATORS, MAPS, LEAVES].some((known) => known.has(keyword))) {
    return 'is not a supported keyword: check its spelling and indentation, or remove it';
  }
  if (MAPS.has(keyword) && isFields(value) && Object.hasOwn(value, '__proto__')) {
    return 'cannot name __proto__: use patternProperties with ^__proto__$';
  }
  switch (keyword) {
    case 'format':
      // Its regular expression backtracks badly.
      if (value === 'url') return 'is not a supported format: use uri';
      return typeof value === 'string' && Object.hasOwn(fullFormats, value) ? undefined : 'is not a supported format';
    case 'pattern':
      return typeof value === 'string' ? patternError(value) : undefined;
    case 'patternProperties':
      return isFields(value) ? Object.keys(value).map(patternError).find(Boolean) : undefined;
    case 'x-kubernetes-int-or-string':
      return typeof value === 'boolean' ? undefined : 'must be true or false';
    case 'x-kubernetes-preserve-unknown-fields':
      return value === true ? undefined : 'must be true: to refuse unknown fields, set additionalProperties to false';
    case RULES_KEYWORD:
      return Array.isArray(value) ? undefined : 'must be a list of rules';
    default:
      return undefined;
  }
}

function patternError(source: string): string | undefined {
  try {
    compilePattern(source);
    return undefined;
  } catch (error) {
    return (error as Error).message;
  }
}
