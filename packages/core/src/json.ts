/** In order of UTF-16 code unit, which no locale changes. */
export function sortedEntries<T>(fields: Record<string, T>): [string, T][] {
  return Object.entries(fields).sort(([a], [b]) => (a < b ? -1 : 1));
}

export function withSortedKeys<T>(fields: Record<string, T>): Record<string, T> {
  return Object.fromEntries(sortedEntries(fields));
}

/** A deep copy as the API server would return it: without the fields that are undefined. */
export function withoutUndefined<T>(value: T): T {
  return JSON.parse(JSON.stringify(value)) as T;
}
