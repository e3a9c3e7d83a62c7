import { assemble } from './assemble.ts';
import type { Content, ContentInput } from './content.ts';
import { compileSchema } from './schema/compile.ts';

/**
 * Turns a set's content into the bundle of a revision, or says all that is wrong with it. Equal input gives equal
 * bytes. Within the static limits a schema can still be slow, so a server calls this in a thread that it can end.
 */
export function resolveContent(input: ContentInput): Content {
  return assemble(input, compileSchema);
}
