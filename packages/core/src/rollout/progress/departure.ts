// A canary that is scaled away while healthy passes its soaked time on. One that is deleted and replaced does not.
import { ownerOf } from '../../pod.ts';
import type { ClassifiedPod } from '../classify/classify.ts';
import { countOf } from '../classify/groups.ts';
import { replacementQuery, successorEntry } from '../classify/replacements.ts';
import type { PlanContext } from '../context/context.ts';
import type { Query } from '../context/observation.ts';
import { wholeSecond } from '../context/time.ts';
import type { Canary, CanaryFindings } from './state.ts';

/** Nothing unless the canary is seen terminating, and was Ready from the start of its soak until its deletion. */
export function departureOf(
  { uid, soak, readySince }: Extract<Canary, { state: 'Soaking' }>,
  pods: readonly ClassifiedPod[],
  context: PlanContext,
): CanaryFindings['departed'] {
  const pod = context.pods.find((each) => each.uid === uid);
  const { deletionTimestamp, deletionGracePeriodSeconds = 0 } = pod?.object.metadata ?? {};
  if (!pod || !deletionTimestamp || !readySince) return undefined;
  const deletedAt = Math.min(context.now, Date.parse(deletionTimestamp) - deletionGracePeriodSeconds * 1000);
  if (pod.ready ? pod.readyAt !== Date.parse(readySince) : pod.readyAt < wholeSecond(deletedAt)) return undefined;

  const owner = ownerOf(pod.object)?.uid;
  const siblings = 1 + countOf(pods, ({ object }) => ownerOf(object)?.uid === owner);
  const successor = successorEntry(pod, siblings, wholeSecond(deletedAt), context);
  const soakedSeconds = Math.floor((deletedAt - Date.parse(soak.since)) / 1000);
  return successor && soakedSeconds > 0 ? { successor, soakedSeconds } : undefined;
}

/** Asks whether the departed canary's owner will replace it, and counts its time if not. */
export function settleDeparture(
  findings: CanaryFindings,
  pods: readonly ClassifiedPod[],
  context: PlanContext,
): { findings: CanaryFindings; queries: Query[] } {
  const { departed, soakedSeconds = 0 } = findings;
  if (!departed) return { findings, queries: [] };
  const { owner, since } = departed.successor;
  const isReplaced = pods.some(
    ({ object, createdAt }) => ownerOf(object)?.uid === owner.uid && createdAt >= Date.parse(since),
  );
  const query = replacementQuery(departed.successor);
  const result = context.queryResults.get(query.key);
  if (!isReplaced && result?.kind !== 'successor') return { findings, queries: [query] };

  const isScaledAway = !isReplaced && result?.kind === 'successor' && result.sure && !result.coming;
  const settled = { ...findings, departed: undefined };
  return {
    findings: isScaledAway ? { ...settled, soakedSeconds: soakedSeconds + departed.soakedSeconds } : settled,
    queries: [],
  };
}
