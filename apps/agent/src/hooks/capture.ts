export const MAX_CAPTURE_BYTES = 1024 * 1024;

/** The start of a response body or of a command's output. */
export class Capture {
  readonly #chunks: Buffer[] = [];
  #room = MAX_CAPTURE_BYTES;

  get full(): boolean {
    return this.#room === 0;
  }

  add(chunk: Buffer): void {
    if (this.full) return;
    const part = chunk.subarray(0, this.#room);
    this.#chunks.push(part);
    this.#room -= part.length;
  }

  bytes(): Buffer {
    return Buffer.concat(this.#chunks);
  }
}
