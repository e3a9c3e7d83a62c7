import {
  ALLOW_DELETE_ANNOTATION,
  ENABLED_ANNOTATION,
  findCondition,
  INCOMPLETE_ANNOTATION,
  type ConfigMapSet,
} from '@configmapset/api';
import { describeFieldErrors, inject, type Injection, type Settings } from '@configmapset/core/admission';
import type { PodTemplate } from '@configmapset/kube';
import type { AgentSources } from './agent-sources.ts';
import { forbid, type AdmissionRequest, type AdmissionResult } from './review.ts';
import type { SetFinder } from './set-finder.ts';

export async function injectPod(
  { namespace, object }: AdmissionRequest,
  signal: AbortSignal,
  finder: SetFinder,
  agents: AgentSources,
  settings: Settings,
): Promise<AdmissionResult> {
  const pod = (object ?? {}) as PodTemplate;
  const optIn = pod.metadata?.annotations?.[ENABLED_ANNOTATION];
  if (optIn !== 'true' && optIn !== 'optional') return {};

  const sets = await finder.find(namespace, pod.metadata?.labels, signal);
  const leaving = sets.filter(({ metadata }) => metadata.deletionTimestamp);
  const warnings = leaving.map(({ metadata }) => `ConfigMapSet ${metadata.name} is being deleted, and is not injected`);
  if (sets.length === leaving.length) {
    const absence = warnings[0] ?? `no ConfigMapSet in namespace ${namespace} selects this pod`;
    const allowsDeletion = leaving.some(({ metadata }) => metadata.annotations?.[ALLOW_DELETE_ANNOTATION] === 'true');
    if (optIn === 'optional' || allowsDeletion) return { warnings: [absence] };
    return forbid(
      `${absence}. Create one whose selector matches the pod's labels, or set ${ENABLED_ANNOTATION} to "optional"`,
    );
  }

  const injections: Injection[] = [];
  const refusals: string[] = [];
  for (const set of sets.filter((each) => !leaving.includes(each))) {
    const agent = await agents.of(set, signal);
    if ('path' in agent) refusals.push(`ConfigMapSet ${set.metadata.name}: ${describeFieldErrors([agent])}`);
    else if (set.status?.startRevision) injections.push({ set, agent });
    else refusals.push(noRevision(set));
  }
  if (refusals.length > 0) return forbid(refusals.join('; '));

  const injected = inject(pod, injections, settings);
  if (injected.refusals.length > 0) return forbid(injected.refusals.join('; '));
  return { patch: injected.patch, warnings: [...warnings, ...injected.warnings] };
}

/** Runs after every injector, when a container that is still missing will not come any more. */
export function checkPod({ object }: AdmissionRequest): AdmissionResult {
  const missing = (object as PodTemplate | undefined)?.metadata?.annotations?.[INCOMPLETE_ANNOTATION];
  return missing ? forbid(missing) : {};
}

function noRevision({ metadata, status }: ConfigMapSet): string {
  const cause = findCondition(status, 'Ready')?.message ?? 'the controller has not seen it yet';
  return `ConfigMapSet ${metadata.name} has no revision to start the pod on: ${cause}`;
}
