import type { ConfigMapSet } from '@configmapset/api';
import { standingOf, type Standing } from '@configmapset/core/inspect';
import { isApiError, pause, resources } from '@configmapset/kube';
import type { Session } from '../session.ts';

const CATCH_UP_MS = 10_000;
const POLL_MS = 100;

export interface CheckedStanding {
  standing: Standing;
  /** Says which sources the user may not read, so that an edit of them could have gone unnoticed. */
  caveats: string[];
}

/** Checks status against the source ConfigMaps as they are now, since an edit of one moves nothing in the set. */
export async function checkStanding(
  { client }: Session,
  set: ConfigMapSet,
  signal?: AbortSignal,
): Promise<CheckedStanding> {
  const versions = new Map<string, string>();
  const caveats: string[] = [];
  const read = async (key: string): Promise<void> => {
    const [namespace, name = ''] = key.split('/');
    try {
      const source = await client.get(resources.configMaps, { namespace, name }, { metadataOnly: true, signal });
      versions.set(key, source?.metadata.resourceVersion ?? '');
    } catch (error) {
      if (!isApiError(error, 403)) throw error;
      caveats.push(`you may not read ConfigMap ${key}, so a very recent edit of it may not show yet`);
    }
  };
  await Promise.all(Object.keys(set.status?.observedSources ?? {}).map(read));
  return { standing: standingOf(set, versions), caveats: caveats.sort() };
}

/** While a source keeps changing, the controller reads it only between rollouts, so status may not catch up for long. */
export function defersSourceEdit(set: ConfigMapSet, { state }: Standing): boolean {
  return state === 'Pending' && standingOf(set).state === 'Progressing';
}

/** The set, once its status is up to date and meets `condition`. A command that acts on old status hits the wrong revision. */
export async function caughtUpSet(
  session: Session,
  name: string,
  condition: (set: ConfigMapSet) => boolean = () => true,
): Promise<ConfigMapSet> {
  const deadline = performance.now() + CATCH_UP_MS;
  for (;;) {
    const set = await session.getSet(name);
    const { standing } = await checkStanding(session, set);
    const isPending = standing.state === 'Pending';
    if (!isPending && condition(set)) return set;
    if (performance.now() > deadline) {
      if (defersSourceEdit(set, standing) && condition(set)) {
        session.terminal.printStderr(`Warning: ${standing.message}; this applies to the rollout that is under way`);
        return set;
      }
      const cause = isPending ? standing.message : 'the controller does not respond';
      throw new Error(`${cause}; kubectl cms doctor ${set.metadata.name}${session.scope} may tell why`);
    }
    await pause(POLL_MS);
  }
}
