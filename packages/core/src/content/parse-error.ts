export interface Position {
  line: number;
  column: number;
}

/** Why a text was not read. Unlike a parser's own message, this one never quotes the text. */
export class ParseError extends Error {
  override readonly name = 'ParseError';
  /** The text may well be valid. */
  readonly pastLimit: boolean;

  private constructor(message: string, pastLimit: boolean) {
    super(message);
    this.pastLimit = pastLimit;
  }

  static syntax(format: string, { line, column }: Position, cause: string): ParseError {
    return new ParseError(`does not parse as ${format} at line ${line}, column ${column}: ${cause}`, false);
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
}
