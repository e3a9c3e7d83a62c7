// Schemas often sort their definitions into groups, as in `#/definitions/net/port`. A group is no schema itself.
import { sortedEntries } from '../../json.ts';
import { isFields, type Fields } from '../value.ts';
import { resolveRef } from './ref.ts';

const NOTES = new Set(['title', 'description', '$comment']);

/**
 * Tells of an entry of `definitions` or `$defs` whether it is a group, by returning its members. What a `$ref` points
 * to is never one, so a misspelt keyword in a definition that is used cannot pass for a member.
 * @param holdsSchemas whether a keyword's value is a schema, or holds schemas
 */
export function groupFinder(
  root: Fields,
  holdsSchemas: (keyword: string) => boolean,
): (entry: unknown) => [string, unknown][] | undefined {
  const targets = new Set(refsIn(root).map((ref) => resolveRef(ref, root)));
  return (entry) => {
    if (!isFields(entry) || targets.has(entry)) return undefined;
    const members = sortedEntries(entry).filter(([key, value]) => !(NOTES.has(key) && typeof value === 'string'));
    const isGroup =
      members.every(([, value]) => isFields(value)) &&
      members.some(([key, value]) => !holdsSchemas(key) || targets.has(value));
    return isGroup ? members : undefined;
  };
}

/** A copy with each group empty, since a meta-schema would take its members for keywords. */
export function withoutGroups(value: unknown, groups: ReadonlySet<unknown>): unknown {
  if (groups.has(value)) return {};
  if (Array.isArray(value)) return value.map((item) => withoutGroups(item, groups));
  if (!isFields(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, child]) => [key, withoutGroups(child, groups)]));
}

function refsIn(value: unknown): string[] {
  if (typeof value !== 'object' || value === null) return [];
  return Object.entries(value).flatMap(([key, child]) =>
    key === '$ref' && typeof child === 'string' ? child : refsIn(child),
  );
}
