import * as fc from 'fast-check';
import { fileNameError, type Files } from '../files.ts';
import { FormatError } from '../format-error.ts';

export const SEEDED = { seed: 1, numRuns: 200 };

export const GOLDEN_FILES: Files = new Map([
  ['nginx.conf', Buffer.from('events {}\r\n')],
  ['Z', Buffer.from([0, 255, 10])],
  ['.empty', Buffer.alloc(0)],
  ['greek.txt', Buffer.from('καλημέρα')],
]);

const fileName = fc.stringMatching(/^[-._a-zA-Z0-9]{1,12}$/).filter((name) => !fileNameError(name));
const content = fc.uint8Array({ maxLength: 200 }).map((bytes) => Buffer.from(bytes));

export const anyFiles: fc.Arbitrary<Files> = fc
  .array(fc.tuple(fileName, content), { maxLength: 6 })
  .map((entries) => new Map(entries));

/** A decoder's result, or the one kind of error that it may throw. */
export function outcomeOf<T>(decode: () => T): T | FormatError {
  try {
    return decode();
  } catch (error) {
    if (error instanceof FormatError) return error;
    throw error;
  }
}

/** The document, with one value at any depth left out or replaced by any other. */
export function withOneValueReplaced(json: string): fc.Arbitrary<string> {
  const rewrite = (replace: (value: unknown) => unknown): string =>
    JSON.stringify(JSON.parse(json, (_key, value: unknown) => replace(value)) ?? null);
  let values = 0;
  rewrite((value) => {
    values += 1;
    return value;
  });
  return fc.tuple(fc.nat(values - 1), fc.option(fc.jsonValue(), { nil: undefined })).map(([chosen, replacement]) => {
    let index = 0;
    return rewrite((value) => (index++ === chosen ? replacement : value));
  });
}
