import type { Fault } from '../fault.ts';

/** Collects everything that is wrong with an object, so that one refusal can tell it all. */
export class Review {
  readonly faults: Fault[] = [];
  readonly warnings: string[] = [];

  /** Without a message there is no fault. */
  fault(path: string, message: string | undefined | false): void {
    if (message) this.faults.push({ path, message });
  }

  warn(path: string, message: string): void {
    this.warnings.push(`${path}: ${message}`);
  }

  /** Faults each entry that has the key of an earlier one. */
  unique(keys: readonly string[], pathOf: (index: number) => string): void {
    keys.forEach((key, index) =>
      this.fault(pathOf(index), keys.indexOf(key) < index && `${JSON.stringify(key)} is given twice`),
    );
  }
}
