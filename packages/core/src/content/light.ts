import { assemble } from './assemble.ts';
import type { Content, ContentInput, Source } from './content.ts';
import { claimsSyntax } from './documents.ts';
import { sourceKey } from './sources.ts';
import { sizeFlaw } from './value.ts';

const MAX_FILES = 256;
const MAX_COPIED_CHARACTERS = 256 * 1024;
const MAX_PARSED_CHARACTERS = 8 * 1024;

/**
 * What `resolveContent` returns, where that is certain to take only milliseconds: small content with no profile.
 * Nothing otherwise.
 */
export function resolveLightContent(input: ContentInput): Content | undefined {
  return isLight(input) ? assemble(input, () => undefined) : undefined;
}

function isLight(input: ContentInput): boolean {
  const { profiles = [], dataFrom = [], structuredData = {} } = input.spec;
  if (profiles.length > 0 || sizeFlaw(structuredData)) return false;

  const referred = dataFrom.flatMap(({ configMapRef }) => input.sources.get(sourceKey(configMapRef, input)) ?? []);
  const sources: Source[] = [input.spec, ...referred];
  let files = 0;
  let copied = 0;
  let parsed = JSON.stringify(structuredData).length;
  for (const texts of sources.flatMap(({ data = {}, binaryData = {} }) => [data, binaryData])) {
    for (const name in texts) {
      const length = name.length + (texts[name]?.length ?? 0);
      copied += length;
      if (claimsSyntax(name)) parsed += length;
      if (++files > MAX_FILES) return false;
    }
  }
  return copied <= MAX_COPIED_CHARACTERS && parsed <= MAX_PARSED_CHARACTERS;
}
