import { findCondition } from '@configmapset/api';
import type { Container, Pod } from '@configmapset/kube';
import { isAgent } from '../agents.ts';
import { allContainers, STARTING_REASONS, statusOf } from '../pod.ts';
import type { Check } from './check.ts';

export type Verdict =
  | { kind: 'Running' }
  | { kind: 'Passed' }
  | { kind: 'Failed'; container: string; message: string }
  /** The container's program could not be started. */
  | { kind: 'Unrunnable'; message: string }
  /** It may yet run. */
  | { kind: 'Blocked'; message: string }
  /** Something else has ended it, so another pod must try. */
  | { kind: 'Disturbed'; message: string };

/** Kubernetes rounds the times of a pod's status down. */
const ROUNDING_MS = 1000;
const START_PATIENCE_MS = 30_000;
/** A container without a probe is ready before it has read its config, so it must stay so for this long. */
const SOAK_MS = 5000;

/** What a preflight pod has shown so far. No message holds anything that the app has written. */
export function verdictOf(pod: Pod, check: Pick<Check, 'run' | 'timeoutSeconds'>, now: number): Verdict {
  const { metadata, spec, status } = pod;
  const disruption = findCondition(status, 'DisruptionTarget');
  if (metadata.deletionTimestamp) return { kind: 'Disturbed', message: 'it is being deleted' };
  if (disruption?.status === 'True' || (status?.phase === 'Failed' && status.reason))
    return { kind: 'Disturbed', message: status?.message ?? disruption?.message ?? 'it was stopped' };
  const scheduled = findCondition(status, 'PodScheduled');
  if (scheduled?.status === 'False')
    return { kind: 'Blocked', message: `it is not scheduled: ${scheduled.message ?? scheduled.reason}` };

  // Beside a command, sidecars are stopped when it ends, and those that others inject may never end.
  const judged = allContainers(spec).filter((each) => !check.run || mustEnd(each, pod, check));
  const verdicts = judged.flatMap((container) => judge(container, pod, check, now) ?? []);
  const verdict = verdicts.find(({ kind }) => kind === 'Failed') ?? verdicts[0];
  if (verdict) return verdict;

  const ready = findCondition(status, 'ContainersReady');
  if (!check.run && ready?.status === 'True')
    return { kind: now >= Date.parse(ready.lastTransitionTime ?? '') + SOAK_MS ? 'Passed' : 'Running' };
  const isIdle = !allContainers(spec).some(({ name }) => statusOf(pod, name)?.state?.running);
  const isLate = now >= Date.parse(metadata.creationTimestamp ?? '') + check.timeoutSeconds * 1000 + START_PATIENCE_MS;
  return isIdle && isLate
    ? { kind: 'Blocked', message: "it has not started; the pod's Events may say why" }
    : { kind: 'Running' };
}

function judge(
  container: Container,
  pod: Pod,
  { run, timeoutSeconds }: Pick<Check, 'run' | 'timeoutSeconds'>,
  now: number,
): Verdict | undefined {
  const { name } = container;
  const { state: { waiting, running, terminated } = {}, lastState, ready } = statusOf(pod, name) ?? {};
  const ends = mustEnd(container, pod, { run });
  const failed = (what: string): Verdict =>
    isAgent(container)
      ? { kind: 'Disturbed', message: `its agent ${what}` }
      : { kind: 'Failed', container: name, message: `container ${name} ${what}` };

  const end = terminated ?? lastState?.terminated;
  if (end && ['StartError', 'ContainerCannotRun'].includes(end.reason ?? ''))
    return { kind: 'Unrunnable', message: `container ${name} cannot be started: ${end.message ?? end.reason}` };
  if (end?.reason === 'ContainerStatusUnknown') return { kind: 'Disturbed', message: `container ${name} was lost` };
  if (end && ends && end.exitCode === 0) return name === run?.container ? { kind: 'Passed' } : undefined;
  if (end) return failed(end.reason === 'OOMKilled' ? 'ran out of memory' : `exited with code ${end.exitCode}`);
  if (waiting?.reason && !STARTING_REASONS.includes(waiting.reason))
    return {
      kind: 'Blocked',
      message: `container ${name} is in ${waiting.reason}: ${waiting.message ?? 'no cause is given'}`,
    };
  const isLate = running && now >= Date.parse(running.startedAt ?? '') + timeoutSeconds * 1000 + ROUNDING_MS;
  if (!isLate || (!ends && ready)) return undefined;
  return failed(`${ends ? 'did not end' : 'was not ready'} within ${timeoutSeconds} s`);
}

function mustEnd(container: Container, { spec }: Pod, { run }: Pick<Check, 'run'>): boolean {
  return (
    container.name === run?.container ||
    (spec?.initContainers?.includes(container) === true && !container.restartPolicy)
  );
}
