import { sortedEntries } from '../json.ts';
import { clip } from './findings.ts';
import { MAX_DEPTH, MAX_VALUES, TOO_DEEP, TOO_MANY_VALUES } from './limits.ts';

/** Keys are arbitrary, `__proto__` among them: read one with {@link fieldOf}, and build with `Object.fromEntries`. */
export type Fields = Record<string, unknown>;
export type Path = readonly (string | number)[];

/** Something wrong at a place inside a value. */
export interface Flaw {
  at: Path;
  message: string;
}

export function isFields(value: unknown): value is Fields {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function fieldOf(value: unknown, key: string): unknown {
  return typeof value === 'object' && value !== null && Object.hasOwn(value, key) ? (value as Fields)[key] : undefined;
}

/** Equal for equal values, whatever the order of their keys. */
export function fingerprint(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(fingerprint).join()}]`;
  if (!isFields(value)) return typeof value === 'string' ? JSON.stringify(value) : String(value);
  return `{${sortedEntries(value).map(fingerprint).join()}}`;
}

export function describePath(path: Path): string {
  const steps = path.map((step, i) => {
    if (typeof step === 'number') return `[${step}]`;
    if (/^[$A-Za-z_][\w-]{0,62}$/.test(step)) return i === 0 ? step : `.${step}`;
    return `[${JSON.stringify(clip(step, 63))}]`;
  });
  return clip(steps.join(''), 200);
}

export function describeFlaw({ at, message }: Flaw): string {
  return at.length === 0 ? message : `${describePath(at)}: ${message}`;
}

/** Finds what is past the limits. A value that passes is safe to walk by recursion. */
export function sizeFlaw(root: unknown): Flaw | undefined {
  let values = 0;
  const visit = (value: unknown, depth: number): string | undefined => {
    if (++values > MAX_VALUES) return TOO_MANY_VALUES;
    if (typeof value !== 'object' || value === null) return undefined;
    if (depth >= MAX_DEPTH) return TOO_DEEP;
    for (const child of Object.values(value)) {
      const message = visit(child, depth + 1);
      if (message) return message;
    }
    return undefined;
  };
  const message = visit(root, 0);
  return message ? { at: [], message } : undefined;
}

/** Finds what a rendered file would not hold as its author wrote it. */
export function unkeptValues(root: unknown): Flaw[] {
  const tooLarge = sizeFlaw(root);
  if (tooLarge) return [tooLarge];

  const flaws: Flaw[] = [];
  const visit = (value: unknown, at: Path): void => {
    const message = unkeptScalar(value);
    if (message) flaws.push({ at, message });
    if (Array.isArray(value)) value.forEach((item, i) => visit(item, [...at, i]));
    if (!isFields(value)) return;
    for (const [key, child] of sortedEntries(value)) {
      if (!key.isWellFormed()) flaws.push({ at: [...at, key], message: 'has a name that is not valid Unicode' });
      visit(child, [...at, key]);
    }
  };
  visit(root, []);
  return flaws;
}

function unkeptScalar(value: unknown): string | undefined {
  // Past 2^53 a double has been rounded before it gets here, and nothing tells from what.
  if (typeof value === 'bigint' || (typeof value === 'number' && !(Math.abs(value) <= Number.MAX_SAFE_INTEGER))) {
    return 'is a number that cannot be kept exactly, as it is not within ±(2^53 - 1): quote it, or give the file as text';
  }
  if (typeof value === 'string' && !value.isWellFormed()) return 'is not valid Unicode: it has half a surrogate pair';
  return undefined;
}
