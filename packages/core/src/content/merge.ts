import { sortedEntries } from '../json.ts';
import { fieldOf, fingerprint, isFields, type Fields, type Path } from './value.ts';

/** Objects merge. Anything else in `own`, a list or a null too, replaces the default. */
export function withDefaults(own: Fields, defaults: Fields): Fields {
  const merged = Object.entries(own).map(([key, value]): [string, unknown] => {
    const fallback = fieldOf(defaults, key);
    return [key, isFields(value) && isFields(fallback) ? withDefaults(value, fallback) : value];
  });
  return Object.fromEntries([...Object.entries(defaults), ...merged]);
}

/** Objects merge, a list gains the entries that it lacks, and anything else in `enforced` wins. */
export function withEnforced(own: Fields, enforced: Fields): Fields {
  const merged = Object.entries(enforced).map(([key, value]): [string, unknown] => {
    const theirs = fieldOf(own, key);
    if (isFields(value) && isFields(theirs)) return [key, withEnforced(theirs, value)];
    if (!Array.isArray(value) || !Array.isArray(theirs)) return [key, value];
    const present = new Set(theirs.map(fingerprint));
    return [key, [...theirs, ...value.filter((entry) => !present.has(fingerprint(entry)))]];
  });
  return Object.fromEntries([...Object.entries(own), ...merged]);
}

/** The places where {@link withEnforced} takes a value of `own` away. */
export function overridden(own: Fields, enforced: Fields, at: Path = []): Path[] {
  return sortedEntries(enforced).flatMap(([key, value]) => {
    const theirs = fieldOf(own, key);
    if (isFields(value) && isFields(theirs)) return overridden(theirs, value, [...at, key]);
    const kept = theirs === undefined || theirs === value || (Array.isArray(value) && Array.isArray(theirs));
    return kept ? [] : [[...at, key]];
  });
}
