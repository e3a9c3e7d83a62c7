import { createHash, type Hash } from 'node:crypto';
import { closeSync, lstatSync, openSync, readdirSync, readlinkSync, readSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { ifPossible } from '../system-error.ts';

const chunk = Buffer.alloc(64 * 1024);

/**
 * A digest of the names and contents in a volume. kubelet also swaps a volume when nothing in it has changed.
 * Throws the system's error where a file cannot be read.
 */
export function fingerprint(volume: string): string {
  const data = (): string | undefined => ifPossible(() => readlinkSync(join(volume, '..data')));
  for (;;) {
    const before = data();
    try {
      const hash = createHash('sha256');
      addDirectory(hash, resolve(volume, before ?? '.'), '');
      if (data() === before) return hash.digest('hex');
    } catch (error) {
      // kubelet removes the old files right after a swap.
      if (data() === before) throw error;
    }
  }
}

function addDirectory(hash: Hash, root: string, directory: string): void {
  for (const name of readdirSync(join(root, directory)).sort()) {
    if (name.startsWith('..')) continue;
    const relative = join(directory, name);
    const path = join(root, relative);
    // A link to a directory is not followed, as it could lead in a circle.
    if (lstatSync(path).isDirectory()) addDirectory(hash, root, relative);
    else if (statSync(path, { throwIfNoEntry: false })?.isFile()) hash.update(`${relative}\0`).update(digestFile(path));
  }
}

function digestFile(path: string): Buffer {
  const hash = createHash('sha256');
  const file = openSync(path, 'r');
  try {
    for (let length; (length = readSync(file, chunk)) > 0;) hash.update(chunk.subarray(0, length));
  } finally {
    closeSync(file);
  }
  return hash.digest();
}
