import { decodeBundle } from '@configmapset/protocol';
import type { Content, ContentSpec, Source } from './content.ts';
import { resolveContent } from './resolve.ts';

interface Resolved extends Content {
  /** As text, by name. */
  files: Record<string, string>;
  /** Each error as `path: message`. */
  said: string[];
}

/** For tests: resolves a set in namespace `app`, with the control plane in `system`. */
export function resolved(spec: ContentSpec, sources: Record<string, Source> = {}): Resolved {
  const content = resolveContent({
    namespace: 'app',
    controlPlaneNamespace: 'system',
    spec,
    sources: new Map(Object.entries(sources)),
  });
  const files = content.bundle ? [...decodeBundle(content.bundle)] : [];
  return {
    ...content,
    files: Object.fromEntries(files.map(([name, bytes]) => [name, Buffer.from(bytes).toString()])),
    said: content.faults.map(({ path, message }) => `${path}: ${message}`),
  };
}

/** For tests: resolves one text file under one schema. */
export function judged(text: string, schema: Record<string, unknown>, file = 'a.yaml'): Resolved {
  return resolved({ data: { [file]: text }, profiles: [{ file, schema }] });
}
