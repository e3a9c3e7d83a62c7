import {
  INCOMPLETE_ANNOTATION,
  NUDGE_ANNOTATION,
  STATE_LABEL,
  TEMPLATE_ANNOTATION,
  type ConfigMapSet,
} from '@configmapset/api';
import type { LimitRange, PodTemplate } from '@configmapset/kube';
import { ENV } from '@configmapset/protocol';
import type { Operation } from 'rfc6902';
import { withoutUndefined } from '../json.ts';
import { addAgents } from './add-agents.ts';
import { setEnv } from './agent-container.ts';
import { addVolumes, mountFiles, type AdmissionResult } from './app-mounts.ts';
import type { Prepared } from './deliver.ts';
import { firstRevisionOf, giveFirstTarget } from './first-target.ts';
import { suitNeighbours } from './neighbours.ts';
import { patchBetween } from './patch.ts';
import type { Settings } from './settings.ts';
import type { AgentSource } from './sidecar-source.ts';
import { setGates, type Start } from './start.ts';

/** A set that selects the pod, and whose first revision is stored. */
export interface Injection {
  set: ConfigMapSet;
  agent: AgentSource;
  start?: Start;
  /** For a set that adopts the pod's own objects. */
  prepared?: Prepared;
}

/** What is known of a pod beyond its own spec. */
export interface Surroundings {
  /** Of the workload's template that the pod was made from. */
  templateID?: string;
  limitRanges?: readonly LimitRange[];
  /** Different for each pod. */
  nonce?: string;
}

export interface Injected {
  patch: Operation[];
  refusals: string[];
  warnings: string[];
}

/**
 * Works on a copy of the raw pod, so fields that we do not know survive. It adds only what is missing: run again
 * after other injectors, it keeps what they did to our containers.
 */
export function inject(
  original: PodTemplate,
  injections: readonly Injection[],
  settings: Settings,
  surroundings: Surroundings = {},
): Injected {
  const { pod, ...result } = injectAgents(original, injections, settings, surroundings);
  return { patch: patchBetween(original, pod), ...result };
}

/** The same, as a whole pod. */
export function injectAgents(
  original: PodTemplate,
  injections: readonly Injection[],
  settings: Settings,
  surroundings: Surroundings = {},
): Omit<Injected, 'patch'> & { pod: PodTemplate } {
  const pod = structuredClone(original);
  const spec = (pod.spec ??= { containers: [] });
  const metadata = (pod.metadata ??= {});
  const annotations = (metadata.annotations ??= {});
  const sets = injections.map(({ set }) => set);
  const all: AdmissionResult = { refusals: [], awaited: [], warnings: [] };

  // Each goes in front of those before it, which leaves them in order of name.
  for (const injection of injections.toSorted((a, b) => (a.set.metadata.name < b.set.metadata.name ? 1 : -1))) {
    const { set, start, prepared } = injection;
    const result: AdmissionResult = { refusals: [], awaited: [], warnings: [] };
    addVolumes(spec, set.metadata.name, result, prepared?.delivery);
    const named = prepared ? [] : mountFiles(spec, metadata, set, result);
    const hasTarget = firstRevisionOf(spec, set, sets, start) !== '';
    const init = addAgents(
      { metadata, spec },
      { ...injection, hasTarget },
      named,
      { ...surroundings, settings },
      result,
    );
    const revision = giveFirstTarget(annotations, spec, set, sets, start);
    setGates(spec, set.metadata.name, start?.gates);
    if (init) setEnv(init, ENV.firstRevision, revision);
    for (const kind of ['refusals', 'awaited', 'warnings'] as const) {
      all[kind].push(...result[kind].map((message) => `ConfigMapSet ${set.metadata.name}: ${message}`));
    }
  }

  suitNeighbours(pod);
  (metadata.labels ??= {})[STATE_LABEL] = 'Normal';
  const template = injections.find(({ start }) => start?.templateID)?.start?.templateID ?? surroundings.templateID;
  if (template) annotations[TEMPLATE_ANNOTATION] = template;
  delete annotations[NUDGE_ANNOTATION];
  if (all.awaited.length > 0) annotations[INCOMPLETE_ANNOTATION] = all.awaited.join('; ');
  else delete annotations[INCOMPLETE_ANNOTATION];
  // The round trip drops undefined fields, which the diff would take for values.
  return {
    pod: withoutUndefined(pod),
    refusals: all.refusals,
    warnings: all.warnings,
  };
}
