// What a pod's template changes about the revision that a set of files starts it on.
import { pinAnnotation, type ConfigMapSet } from '@configmapset/api';
import { startOf, workloadStatusOf, type Start } from '@configmapset/core/admission';
import { findRevision, unknownRevision } from '@configmapset/core/revisions';
import type { PodTemplate } from '@configmapset/kube';
import type { Context } from '../context.ts';
import type { Origin, Templates } from './templates.ts';
import { waitFor, type Patience } from './wait.ts';

/** The leader waits a second for config that comes with a template. If it takes longer, the pod starts as usual. */
const WAIT_FOR_LEADER_MS = 4000;

/** Gives the set as it is after any wait. A text is the reason to refuse the pod. */
export async function startFor(
  found: ConfigMapSet,
  pod: PodTemplate,
  origin: Origin | undefined,
  { signal, deadline: limit }: Patience,
  templates: Templates,
  { caches, histories }: Context,
): Promise<{ set: ConfigMapSet; start?: Start } | string> {
  const { namespace, name } = found.metadata;
  const deadline = Math.min(limit, performance.now() + WAIT_FOR_LEADER_MS);
  const find = (): ConfigMapSet | undefined => caches.sets.get(namespace, name);
  // A workload's first template opens no window.
  const isUnknown = (each: ConfigMapSet | undefined): boolean => !each || !origin || !workloadStatusOf(each, origin);
  const settled =
    origin &&
    !isUnknown(found) &&
    (await templates.settledSet(namespace, origin, find, isUnknown, { signal, deadline }));
  const set = settled || found;
  const start = origin && startOf(set, origin, pod.metadata?.name);
  const pin = pod.metadata?.annotations?.[pinAnnotation(name)];
  if (!pin) return { set, start };

  // Helm applies the set that brings the revision just after the workload that names it.
  const pinned = await waitFor(() => findRevision(histories.of(set), pin), { signal, deadline });
  if (!pinned) return `ConfigMapSet ${name}: the pod is pinned, but ${unknownRevision(histories.of(set), pin)}`;
  const gates = pinned.id === start?.revision ? start.gates : undefined;
  return { set, start: { revision: pinned.id, customVersion: pinned.customVersions[0], gates } };
}
