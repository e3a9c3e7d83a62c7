import { randomUUID } from 'node:crypto';
import { findCondition, pinAnnotation, type ConfigMapSet, type Successor } from '@configmapset/api';
import {
  adopt,
  adoptInPlace,
  describeFieldErrors,
  patchBetween,
  startOf,
  workloadStatusOf,
} from '@configmapset/core/admission';
import {
  autoValueError,
  copiesByRevision,
  lagsBehindAnnotation,
  unsupportedKindError,
} from '@configmapset/core/adoption';
import { presetsWith } from '@configmapset/core/presets';
import { type PodTemplate } from '@configmapset/kube';
import type { Context } from '../context.ts';
import type { AgentSources } from './agent-sources.ts';
import { forbid, type AdmissionRequest, type AdmissionResult } from './review.ts';
import type { Templates } from './templates.ts';
import { waitFor } from './wait.ts';

/** Within the webhook's time-out of 10 s. */
export const PATIENCE_MS = 8000;
/** For a generated set to follow a new value of the annotation, which it may be unable to. */
const EFFECT_PATIENCE_MS = 3000;

export interface Lookups {
  templates: Templates;
  agents: AgentSources;
}

export interface Adopted extends Omit<AdmissionResult, 'patch'> {
  pod: PodTemplate;
}

export async function adoptPod(
  { namespace, object }: AdmissionRequest,
  signal: AbortSignal,
  lookups: Lookups,
  context: Context,
): Promise<AdmissionResult> {
  const original = (object ?? {}) as PodTemplate;
  const wait = { signal, deadline: performance.now() + PATIENCE_MS };
  const { pod, ...result } = await onCopies(namespace, original, wait, lookups, context);
  return { ...result, patch: patchBetween(original, pod) };
}

/** The pod with its revision's copies. Where its workload has no revision to give, it stays on the originals. */
export async function onCopies(
  namespace: string,
  pod: PodTemplate,
  wait: { signal: AbortSignal; deadline: number },
  { templates, agents }: Lookups,
  { caches, setIndex, workloads, histories, settings }: Context,
): Promise<Adopted> {
  const metadata = pod.metadata ?? {};
  const onOriginals = (why: string): Adopted => ({ pod, warnings: [why] });
  const origin = await templates.originOf(namespace, metadata);
  if (!origin)
    return onOriginals(unsupportedKindError(metadata) ?? "the pod's template is gone, so it reads the originals");

  const presets = presetsWith(settings.presets);
  const lags = (): boolean => {
    const [set, workload] = [setIndex.adopting(namespace, origin.workload), workloads.get(namespace, origin.workload)];
    return set !== undefined && workload !== undefined && lagsBehindAnnotation(set, workload, presets);
  };
  const whyNoSet = (): string | undefined => {
    const auto = workloads.get(namespace, origin.workload)?.template.auto;
    return auto === undefined ? 'its workload is no longer adopted' : autoValueError(auto, presets);
  };
  const isHopeless = (set: ConfigMapSet | undefined): boolean => (set ? cannotStoreRevision(set) : Boolean(whyNoSet()));
  const settled = await templates.settledSet(
    namespace,
    origin,
    () => setIndex.adopting(namespace, origin.workload),
    isHopeless,
    wait,
  );
  const until = Math.min(wait.deadline, performance.now() + EFFECT_PATIENCE_MS);
  await waitFor(() => !lags(), { ...wait, deadline: until });
  const set = settled && (setIndex.adopting(namespace, origin.workload) ?? settled);
  const pin = set && origin.template.pins[pinAnnotation(set.metadata.name)];
  if (pin && !workloadStatusOf(set, origin)?.templates.some(({ id, pinned }) => id === origin.templateID && pinned))
    return {
      pod,
      ...forbid(`ConfigMapSet ${set.metadata.name} has no revision ${JSON.stringify(pin)}, to which the pod is pinned`),
    };

  const hasLeft = ({ pod: name, uid }: Successor): boolean => {
    const cached = caches.pods.get(namespace, name);
    return cached?.metadata.uid !== uid || cached.metadata.deletionTimestamp !== undefined;
  };
  const start = set && startOf(set, origin, metadata.name, hasLeft);
  if (!set || !start)
    return onOriginals(`the pod reads the originals: ${whyNoSet() ?? 'its ConfigMapSet has no revision yet'}`);

  // This replica's watch of revisions may be behind that of sets.
  const isStored = await waitFor(() => copiesByRevision(histories.of(set)).has(start.revision), wait);
  if (!isStored)
    return {
      pod,
      ...forbid(`revision ${start.revision} of ConfigMapSet ${set.metadata.name} is not stored; try again`),
    };

  const history = copiesByRevision(histories.of(set));
  if (set.spec.effectPolicy.type === 'Rollout') return { pod: adopt(pod, set, origin.template, start, history) };
  const agent = await agents.of(set, wait.signal);
  if ('path' in agent) return { pod, ...forbid(`ConfigMapSet ${set.metadata.name}: ${describeFieldErrors([agent])}`) };
  const adoption = {
    set,
    agent,
    template: origin.template,
    start,
    history,
    nonce: randomUUID(),
    limitRanges: caches.limitRanges.list(namespace),
  };
  const { refusals, ...adopted } = adoptInPlace(pod, adoption, settings);
  return refusals.length > 0 ? { pod, ...forbid(refusals.join('; ')) } : adopted;
}

/** A set that came before its workload has yet to look at it. */
function cannotStoreRevision({ metadata, status }: ConfigMapSet): boolean {
  const hasLooked = findCondition(status, 'Ready')?.reason !== 'WorkloadMissing';
  return status?.observedGeneration === metadata.generation && !status?.updateRevision && hasLooked;
}
