/** One result of `kubectl cms doctor`. `unknown` is a check that could not be made. */
export interface Finding {
  level: 'ok' | 'note' | 'unknown' | 'problem';
  message: string;
  /** What to do about it. */
  advice?: string;
}
