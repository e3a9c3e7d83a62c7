import { hash } from 'node:crypto';
import type { ConfigMapSet } from '@configmapset/api';
import { hasSameContent, sourcesOf, type Content, type Source } from '@configmapset/core/content';
import { keyOf, resources, type CallOptions } from '@configmapset/kube';
import type { Context } from '../context.ts';
import type { ContentReader, SourceVersions } from './reader.ts';

export interface ReadContent extends Content {
  versions: SourceVersions;
  /** A hash of the data of each source that exists, by the keys of `versions`. */
  digests: ReadonlyMap<string, string>;
}

export function fileReader(context: Context): ContentReader<ReadContent> {
  return {
    sourcesOf: ({ set }) => sourcesOf(set, context.settings.namespace).map(keyOf),
    isSame: (one, other) => one.set.spec === other.set.spec || hasSameContent(one.set.spec, other.set.spec),
    read: ({ set }) => readContent(set, context),
    hasNewData: ({ set }, keys, content) => hasNewData(set, keys, content, context),
  };
}

/** Reads the set's sources from the API server, and renders its files. The sources' content is not kept. */
export async function readContent(set: ConfigMapSet, context: Context, options?: CallOptions): Promise<ReadContent> {
  const { client, caches, renderer, settings } = context;
  const sources = new Map<string, Source>();
  const versions: SourceVersions = {};
  await Promise.all(
    sourcesOf(set, settings.namespace).map(async (ref) => {
      const source = await client.get(resources.configMaps, ref, options);
      versions[keyOf(ref)] = source?.metadata.resourceVersion ?? '';
      if (!source) return;
      sources.set(keyOf(ref), source);
      caches.configMaps.record(source);
    }),
  );
  const { namespace } = set.metadata;
  const content = await renderer.render({
    namespace,
    controlPlaneNamespace: settings.namespace,
    spec: set.spec,
    sources,
  });
  const digests = new Map([...sources].map(([key, source]) => [key, digestOf(source)]));
  return { ...content, versions, digests };
}

async function hasNewData(
  set: ConfigMapSet,
  keys: readonly string[],
  content: ReadContent,
  { client, settings }: Context,
): Promise<boolean> {
  for (const ref of sourcesOf(set, settings.namespace).filter((each) => keys.includes(keyOf(each)))) {
    const source = await client.get(resources.configMaps, ref);
    if ((source && digestOf(source)) !== content.digests.get(keyOf(ref))) return true;
  }
  return false;
}

/** The API server sorts the keys of a map, so equal data gives equal text. */
function digestOf({ data = {}, binaryData = {} }: Source): string {
  return hash('sha256', JSON.stringify([data, binaryData]));
}
