export interface Position {
  line: number;
  column: number;
}

const HINTS: [RegExp, string][] = [
  [/^```/, 'a Markdown code fence'],
  [/\u00a0/, 'a no-break space (U+00A0)'],
  [/[\u201c\u201d]/, 'typographic quotes'],
];

/** Why a text was not read. Unlike a parser's own message, this one never quotes the text. */
export class ParseError extends Error {
  override readonly name = 'ParseError';
  /** The text may well be valid. */
  readonly pastLimit: boolean;
  /** Where the syntax is wrong. */
  readonly line: number | undefined;

  private constructor(message: string, pastLimit: boolean, line?: number) {
    super(message);
    this.pastLimit = pastLimit;
    this.line = line;
  }

  static syntax(format: string, { line, column }: Position, cause: string): ParseError {
    return new ParseError(`does not parse as ${format} at line ${line}, column ${column}: ${cause}`, false, line);
  }

  static value({ line, column }: Position, cause: string): ParseError {
    return new ParseError(`at line ${line}, column ${column}: ${cause}`, false);
  }

  static encoding(): ParseError {
    return new ParseError('is not UTF-8 text', false);
  }

  static limit(message: string): ParseError {
    return new ParseError(message, true);
  }

  /** Adds a cause that the parser cannot name, and an author can hardly see. */
  explainedBy(text: string): ParseError {
    const line = this.line === undefined ? '' : (text.split('\n', this.line).at(-1) ?? '');
    const hint = HINTS.find(([pattern]) => pattern.test(line))?.[1];
    return hint ? new ParseError(`${this.message}; the line has ${hint}`, false, this.line) : this;
  }
}
