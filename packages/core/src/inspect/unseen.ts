import { ABORT_ANNOTATION, RETRY_ANNOTATION, type ConfigMapSet } from '@configmapset/api';
import type { Observation } from '../rollout/observation.ts';
import { sceneOf } from '../rollout/scene.ts';

/** An annotation that will change the verdict, and that status does not reflect yet. Neither moves `generation`. */
export function unseenAnnotation(set: ConfigMapSet): string | undefined {
  const { rollout, updateRevision, updateCustomVersion } = set.status ?? {};
  if (!rollout || !updateRevision || rollout.stage === 'Complete') return undefined;
  if (rollout.failure) {
    const { attempt } = sceneOf({ set, update: { id: updateRevision } } as Observation);
    return attempt === rollout.attempt ? undefined : RETRY_ANNOTATION;
  }
  const abort = set.metadata.annotations?.[ABORT_ANNOTATION];
  const aborts = abort && abort !== rollout.abort && [updateRevision, updateCustomVersion].includes(abort);
  return aborts ? ABORT_ANNOTATION : undefined;
}
