import { COPY_KEY } from '@configmapset/api';
import { absentCopy, isAbsentCopy, originOf, type Copy, type References } from '@configmapset/core/adoption';
import { isLive, type ManagedPod } from '@configmapset/core/rollout';
import { sourceId, splitId } from '@configmapset/core/workloads';
import type { CopyStore } from './copy-store.ts';

/**
 * The copies that most of the pods name, for a set that takes the place of another. They become its first revision, so
 * nothing rolls, and content that had failed still has to pass a canary.
 */
export async function inheritedCopies(
  pods: readonly ManagedPod[],
  references: References,
  store: CopyStore,
): Promise<Copy[] | undefined> {
  const onCopies = pods.filter(({ copies, object }) => copies.length > 0 && isLive(object));
  const weightOf = (alike: readonly ManagedPod[]): number =>
    alike.reduce((sum, { ready, gates }) => sum + (ready && !gates.readiness ? onCopies.length : 0) + 1, 0);
  const [[pod] = []] = [...Map.groupBy(onCopies, ({ copies }) => copies.join()).values()].sort(
    (a, b) => weightOf(b) - weightOf(a),
  );
  if (!pod) return undefined;

  const copies: Copy[] = [];
  for (const { kind, name: copy } of pod.copies.map(splitId)) {
    const isAbsent = isAbsentCopy(copy);
    const object = isAbsent ? undefined : await store.get(kind, copy);
    if (!isAbsent && !object) return undefined;
    const name = object?.metadata.annotations?.[COPY_KEY] ?? copy.slice(0, copy.lastIndexOf('-cms-'));
    const origin = originOf(sourceId(kind, name), references.get(sourceId(kind, name)));
    copies.push({ ...(object ? store.describe(origin, object) : absentCopy(origin, false)), copy });
  }
  return copies;
}
