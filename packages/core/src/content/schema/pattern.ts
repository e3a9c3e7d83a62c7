import { RE2JS } from '@bufbuild/re2';
import { MAX_PATTERN_LENGTH } from '../limits.ts';

export interface Pattern {
  test: (text: string) => boolean;
  /** The source. ajv tells its patterns apart by this. */
  toString: () => string;
}

export class PatternError extends Error {
  override readonly name = 'PatternError';
}

/**
 * RE2, as in Kubernetes: a match takes time in proportion to the text, whatever the pattern.
 * @throws {PatternError}
 */
export function compilePattern(source: string): Pattern {
  if (source.length > MAX_PATTERN_LENGTH) {
    throw new PatternError(`the pattern is longer than ${MAX_PATTERN_LENGTH} characters`);
  }
  try {
    // Schemas written for JavaScript spell \x{00e9} as \u00e9.
    const re2 = source.replace(/\\(?:u([0-9a-fA-F]{4})|.)/g, (all, hex?: string) => (hex ? `\\x{${hex}}` : all));
    const compiled = RE2JS.compile(re2);
    return { test: (text) => compiled.test(text), toString: () => source };
  } catch {
    throw new PatternError('the pattern is not valid RE2, which has no look-around and no back-references');
  }
}
