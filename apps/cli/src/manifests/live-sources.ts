import type { ConfigMapSet } from '@configmapset/api';
import { sourcesOf, type Source } from '@configmapset/core/content';
import { keyOf, resources } from '@configmapset/kube';
import type { Session } from '../session.ts';

/** A ConfigMap in the input would be applied with the set, so it wins over the cluster's. */
export async function addLiveSources(
  { client }: Session,
  set: ConfigMapSet,
  sources: Map<string, Source>,
  controlPlaneNamespace: string,
): Promise<void> {
  for (const ref of sourcesOf(set, controlPlaneNamespace)) {
    const key = keyOf(ref);
    const source = sources.get(key) ?? (await client.get(resources.configMaps, ref));
    if (source) sources.set(key, source);
  }
}
