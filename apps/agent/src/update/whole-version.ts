/** The pieces of a regular expression. `$(NAME)` is one piece, and so is `\.\d`, which asks for one more number. */
const TOKEN =
  /\$\((?:CUSTOM_VERSION|REVISION)\)|\\\.\\d|\\.|\[(?:\\.|[^\]\\])*]|\(\?(?:[:=!]|<[=!]|<\w+>)|\{[\d,]+}|\.[*+]|./gs;
const PLACEHOLDER = /^\$\((CUSTOM_VERSION|REVISION)\)$/;
/** A token that spells out a character that versions have, or lists a few: `v`, `\.`, `[vV]`. */
const LITERAL = /^(?:[\w-]|\\[-.+]|\\\.\\d|\[-?(?:[\w.+ ]|\\[-.+])+-?])$/;
const GROUPING = /^(?:[()|?]|\(\?(?:[:=]|<=|<\w+>))$/;

/** A version goes on where a letter or digit is next to it, or one separator away. So `v1.` ends a sentence. */
const NOTHING_BEFORE = '(?<![A-Za-z0-9][-._+]?)';
const NOTHING_AFTER = '(?![-._+]?[A-Za-z0-9])';

/**
 * Replaces each `$(NAME)` in a regular expression by its value, which then matches only as a whole version.
 * Only text that the pattern spells out next to the value may touch it; what a wildcard matches may not.
 * With the version `1`, `v$(CUSTOM_VERSION)` finds `v1` but not `v1.1`, and `.*$(CUSTOM_VERSION)` does not find `11`.
 * It adds no capturing group, so the pattern's back-references keep their numbers.
 */
export function substituteWholeVersions(pattern: string, valueOf: (name: string) => string): string {
  const tokens = pattern.match(TOKEN) ?? [];
  const values = tokens.map((token) => PLACEHOLDER.exec(token)?.[1]).map((name) => name && escape(valueOf(name)));
  const literals = tokens.map((token, at) => values[at] ?? literalOf(token));

  /** The runs of literal text on one side of a token. `(v|release-)` has two. */
  const adjoiningText = (from: number, step: 1 | -1): string[] => {
    const runs: string[][] = [[]];
    for (let at = from + step; literals[at] || GROUPING.test(tokens[at] ?? ''); at += step) {
      const literal = literals[at];
      if (!literal) runs.push([]);
      else if (tokens[at + 1] === '?') runs.push([literal], []);
      else runs.at(-1)?.push(literal);
    }
    return runs.map((run) => (step === 1 ? run : run.toReversed()).join('')).filter(Boolean);
  };

  return tokens
    .map((token, at) => {
      if (!values[at]) return token;
      const before = adjoiningText(at, -1).map((text) => `|(?<=${text})`);
      // A dot with nothing spelt out after it is a full stop, and must not let `v1.1` through.
      const after = adjoiningText(at, 1).map((text) => `|(?=${/[A-Za-z0-9]/.test(text) ? '' : '(?!\\.\\d)'}${text})`);
      return `(?:(?:${NOTHING_BEFORE}${before.join('')})${values[at]}(?:${NOTHING_AFTER}${after.join('')}))`;
    })
    .join('');
}

/** A bare dot counts as a dot, since `$(CUSTOM_VERSION).conf` is a common way to write one. */
function literalOf(token: string): string | undefined {
  if (token === '.') return '\\.';
  return LITERAL.test(token) ? token : undefined;
}

function escape(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
}
