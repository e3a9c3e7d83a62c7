import { AUTO_ANNOTATION, TEMPLATE_ANNOTATION, type ConfigMapSet } from '@configmapset/api';
import type { Pod } from '@configmapset/kube';
import { unsupportedKindError } from '../adoption/generated-set.ts';
import { autoValueOf } from '../workloads/template.ts';
import type { Finding } from './finding.ts';

/** Whether a pod is on copies, and why not. Nothing for a pod that has no part in adoption. */
export function adoptionFindings({ metadata }: Pod, set: ConfigMapSet | undefined, autoError?: string): Finding[] {
  const auto = autoValueOf(metadata.annotations);
  if (set && metadata.annotations?.[TEMPLATE_ANNOTATION])
    return [{ level: 'ok', message: `it reads the copies of ConfigMapSet ${set.metadata.name}` }];
  if (auto === undefined) {
    const advice = `Put ${AUTO_ANNOTATION}: rollout under spec.template.metadata.annotations of the workload`;
    return set ? [{ level: 'problem', message: 'it has not opted in, so it reads the originals', advice }] : [];
  }
  const error = unsupportedKindError(metadata) ?? (set ? undefined : autoError);
  if (error) return [{ level: 'problem', message: error }];
  return [
    set
      ? {
          level: 'problem',
          message: 'it started while the webhook did not answer, so it reads the originals',
          advice: 'The controller replaces it',
        }
      : { level: 'problem', message: 'its workload has no ConfigMapSet', advice: "Read the workload's Events" },
  ];
}
