export type FormatErrorCode = 'Corrupt' | 'TooLarge' | 'UnknownVersion';

/** What every decoder throws, and all that it throws. The message never quotes file contents. */
export class FormatError extends Error {
  override readonly name = 'FormatError';
  readonly code: FormatErrorCode;

  constructor(code: FormatErrorCode, message: string) {
    super(message);
    this.code = code;
  }
}
