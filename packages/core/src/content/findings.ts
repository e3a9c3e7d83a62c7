import type { FieldError } from '../field-error.ts';
import type { Content } from './content.ts';
import { MAX_FINDINGS } from './limits.ts';

const MAX_TEXT_LENGTH = 500;

export function clip(text: string, length: number): string {
  return (text.length > length ? `${text.slice(0, length)}...` : text).toWellFormed();
}

/** Collects what is wrong with a set's content, in a size that fits a condition's message. */
export class Findings {
  readonly #errors: FieldError[] = [];
  readonly #missing: FieldError[] = [];
  readonly #warnings: string[] = [];

  get clean(): boolean {
    return this.#errors.length === 0 && this.#missing.length === 0;
  }

  addError(path: string, message: string): void {
    if (this.#errors.length <= MAX_FINDINGS) this.#errors.push(clipped(path, message));
  }

  miss(path: string, message: string): void {
    this.#missing.push(clipped(path, message));
  }

  warn(path: string, message: string): void {
    if (this.#warnings.length <= MAX_FINDINGS) this.#warnings.push(clip(`${path}: ${message}`, MAX_TEXT_LENGTH));
  }

  report(): Content {
    const more = (what: string): string => `has more ${what} than the ${MAX_FINDINGS} shown`;
    return {
      faults: this.#errors.map((error, i) => (i < MAX_FINDINGS ? error : { path: 'spec', message: more('faults') })),
      missing: this.#missing,
      warnings: this.#warnings.map((warning, i) => (i < MAX_FINDINGS ? warning : `spec: ${more('warnings')}`)),
    };
  }
}

function clipped(path: string, message: string): FieldError {
  return { path: clip(path, 300), message: clip(message, MAX_TEXT_LENGTH) };
}
