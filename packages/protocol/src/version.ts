import { FormatError } from './format-error.ts';
import { integer, record, type Shape } from './shape.ts';

export function assertVersion(name: string, found: number, version: number): void {
  if (found === version) return;
  throw new FormatError('UnknownVersion', `the ${name} has format version ${found}, and this release reads ${version}`);
}

/** Reads a JSON document whose field `v` is its format version. */
export function parseVersioned<T>(json: string, name: string, version: number, shape: Shape<T>): T {
  let parsed: unknown;
  try {
    parsed = JSON.parse(json);
  } catch {
    throw new FormatError('Corrupt', `the ${name} is not JSON`);
  }
  assertVersion(name, integer(1, 255)(record(parsed, name).v, `${name}.v`), version);
  return shape(parsed, name);
}
