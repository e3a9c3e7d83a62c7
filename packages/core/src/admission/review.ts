import type { FieldError } from '../field-error.ts';

/** Collects everything that is wrong with an object, so that one refusal can tell it all. */
export class Review {
  readonly faults: FieldError[] = [];
  readonly warnings: string[] = [];

  /** Without a message there is no error. */
  addError(path: string, message: string | undefined | false): void {
    if (message) this.faults.push({ path, message });
  }

  /** @deprecated Use `addError`. */
  fault(path: string, message: string | undefined | false): void {
    this.addError(path, message);
  }

  warn(path: string, message: string): void {
    this.warnings.push(`${path}: ${message}`);
  }

  /** Reports each entry that has the key of an earlier one. */
  unique(keys: readonly string[], pathOf: (index: number) => string): void {
    keys.forEach((key, index) =>
      this.addError(pathOf(index), keys.indexOf(key) < index && `${JSON.stringify(key)} is given twice`),
    );
  }
}
