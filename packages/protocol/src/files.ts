import { createHash } from 'node:crypto';
import { FormatError } from './format-error.ts';
import { CURRENT_REVISION_MARKER, SUCCESS_MARKER_PREFIX } from './layout.ts';

/** The content of a revision, by file name. */
export type Files = ReadonlyMap<string, Uint8Array>;

const LENGTH_BYTES = 4;

/** Says why a file may not have this name. A name that passes stays inside its directory. */
export function fileNameError(name: string): string | undefined {
  if (!/^[-._a-zA-Z0-9]+$/.test(name)) return "must consist of letters, digits, '-', '_' or '.'";
  if (name.length > 253) return 'must be at most 253 characters long';
  if (name === '.' || name.startsWith('..')) return "must not be '.' or start with '..'";
  if (name === CURRENT_REVISION_MARKER || name.startsWith(SUCCESS_MARKER_PREFIX)) {
    return "is reserved for the agent's markers";
  }
  return undefined;
}

/** @deprecated Use `fileNameError`. */
export const fileNameFault = fileNameError;

/** The canonical encoding: in order of name, each name and each content behind its length (32 bits, big-endian). */
export function encodeFiles(files: Files): Buffer {
  const parts = [...files]
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .flatMap(([name, content]) => [Buffer.from(name), content])
    .flatMap((field) => {
      const length = Buffer.alloc(LENGTH_BYTES);
      length.writeUInt32BE(field.length);
      return [length, field];
    });
  return Buffer.concat(parts);
}

/** The contents are views of `encoded`, not copies. */
export function decodeFiles(encoded: Buffer): Files {
  let offset = 0;
  const nextField = (): Buffer => {
    const start = offset + LENGTH_BYTES;
    offset = start <= encoded.length ? start + encoded.readUInt32BE(offset) : Infinity;
    if (offset > encoded.length) throw new FormatError('Corrupt', 'the bundle ends in the middle of a file');
    return encoded.subarray(start, offset);
  };

  const files = new Map<string, Uint8Array>();
  let previous = '';
  while (offset < encoded.length) {
    const name = nextField().toString('latin1');
    const error = fileNameError(name) ?? (name > previous ? undefined : 'is repeated or out of order');
    if (error) throw new FormatError('Corrupt', `the name of file ${files.size + 1} in the bundle ${error}`);
    files.set(name, nextField());
    previous = name;
  }
  return files;
}

export function digestOf(encoded: Buffer): Buffer {
  return createHash('sha256').update(encoded).digest();
}

export function revisionOfDigest(digest: Buffer): string {
  return digest.toString('hex', 0, 8);
}

export function revisionOf(files: Files): string {
  return revisionOfDigest(digestOf(encodeFiles(files)));
}

export function isRevision(text: string): boolean {
  return /^[0-9a-f]{16}$/.test(text);
}
