import { isConditionTrue, type ConfigMapSet } from '@configmapset/api';
import { parseObservedSourceKey } from '@configmapset/core/adoption';
import { isNewer, SOURCE_RESOURCES } from '@configmapset/kube';
import type { Context } from '../context.ts';
import { adoptsSecrets } from '../settings.ts';
import type { AdmissionRequest, AdmissionResult } from './review.ts';
import { waitFor } from './wait.ts';

/** The leader reads an edit after a second of quiet. */
const PATIENCE_MS = 3000;

/**
 * Helm applies a release's ConfigMaps, then its set, and then looks at the set's conditions. An edit of a source does
 * not move the set's generation, so the `Ready` from before would pass for the answer. This holds the apply of an
 * unchanged set until status speaks of the sources as they are. It refuses nothing.
 */
export async function awaitSources(
  { oldObject }: AdmissionRequest,
  signal: AbortSignal,
  { client, caches, settings }: Context,
): Promise<AdmissionResult> {
  const old = oldObject as ConfigMapSet;
  const { namespace, name } = old.metadata;
  if (!isConditionTrue(old.status, 'Ready')) return {};
  const deadline = performance.now() + PATIENCE_MS;

  const edited = new Map<string, string>();
  const read = async ([key, seen]: [string, string]): Promise<void> => {
    const { kind, ...ref } = parseObservedSourceKey(key);
    if (kind === 'Secret' && !adoptsSecrets(settings, namespace)) return;
    const options = { metadataOnly: true, urgent: true, signal, timeoutMs: PATIENCE_MS };
    const version = (await client.get(SOURCE_RESOURCES[kind], ref, options))?.metadata.resourceVersion ?? '';
    if (version !== seen) edited.set(key, version);
  };
  await Promise.allSettled(Object.entries(old.status?.observedSources ?? {}).map(read));

  const isStale = ({ metadata, status }: ConfigMapSet): boolean =>
    !isNewer(metadata.resourceVersion ?? '', old.metadata.resourceVersion ?? '') ||
    (isConditionTrue(status, 'Ready') &&
      edited.entries().some(([key, version]) => status?.observedSources?.[key] !== version));
  if (edited.size > 0) await waitFor(() => !isStale(caches.sets.get(namespace, name) ?? old), { signal, deadline });
  return {};
}
