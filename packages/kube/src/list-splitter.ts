const [QUOTE, BACKSLASH, OPEN_OBJECT, CLOSE_OBJECT, OPEN_ARRAY, CLOSE_ARRAY] = Buffer.from('"\\{}[]');

/**
 * Cuts the JSON of a list into its items as it arrives, so that each can be parsed, trimmed and collected young.
 * Parsing whole pages of large objects grows the heap many times over, and V8 is slow to give that back.
 * It relies on `items` being the only array at the top level, and checks no syntax: the parser does that.
 */
export class ListSplitter {
  /** All that is not an item: once the text has ended, the list with empty `items`. */
  envelope = '';
  readonly #onItem: (json: string) => void;
  #item = '';
  #part: 'envelope' | 'gap' | 'item' = 'envelope';
  #depth = 0;
  #inString = false;
  #escaped = false;

  constructor(onItem: (json: string) => void) {
    this.#onItem = onItem;
  }

  write(text: string): void {
    let start = 0;
    for (let at = this.#skipString(text, 0); at < text.length; at = this.#skipString(text, at + 1)) {
      const char = text.charCodeAt(at);
      if (char === QUOTE) this.#inString = true;
      else if (char === OPEN_OBJECT || char === OPEN_ARRAY) {
        this.#depth++;
        if (this.#part === 'gap') {
          this.#part = 'item';
          start = at;
        } else if (this.#depth === 2 && char === OPEN_ARRAY) {
          this.envelope += text.slice(start, at + 1);
          this.#part = 'gap';
        }
      } else if (char === CLOSE_OBJECT || char === CLOSE_ARRAY) {
        this.#depth--;
        if (this.#part === 'gap') {
          this.#part = 'envelope';
          start = at;
        } else if (this.#depth === 2 && this.#part === 'item') {
          this.#onItem(this.#item + text.slice(start, at + 1));
          this.#item = '';
          this.#part = 'gap';
        }
      }
    }
    if (this.#part === 'envelope') this.envelope += text.slice(start);
    if (this.#part === 'item') this.#item += text.slice(start);
  }

  /** The first position from `from` on that is outside a string, or the end of the text. */
  #skipString(text: string, from: number): number {
    if (!this.#inString) return from;
    let at = this.#escaped ? from + 1 : from;
    while (at < text.length && this.#inString) {
      const char = text.charCodeAt(at);
      if (char === QUOTE) this.#inString = false;
      at += char === BACKSLASH ? 2 : 1;
    }
    this.#escaped = at > text.length;
    return at;
  }
}
