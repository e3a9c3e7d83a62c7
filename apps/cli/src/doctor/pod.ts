import type { ConfigMapSet } from '@configmapset/api';
import { injectionFindings, podRow, type Finding } from '@configmapset/core/inspect';
import { agentsOf } from '@configmapset/core/rollout';
import { autoValueOf, selectsPod } from '@configmapset/core/workloads';
import type { Pod } from '@configmapset/kube';
import { statusInLog } from '@configmapset/protocol';
import { checkAutoValue } from '../cluster/workloads.ts';
import type { Session } from '../session.ts';
import { LOOKS, phaseLook } from '../view/looks.ts';
import { check } from './check.ts';

const LOG_LINES = 50;

export async function podFindings(session: Session, pod: Pod, sets: readonly ConfigMapSet[]): Promise<Finding[]> {
  const served = sets.filter((set) =>
    set.spec.workloadRef
      ? selectsPod(set, pod.metadata) && podRow(pod, set).revision
      : agentsOf(pod.spec).get(set.metadata.name)?.sidecar,
  );
  const progress = await Promise.all(served.map((set) => progressFindings(session, pod, set)));
  const auto = autoValueOf(pod.metadata.annotations);
  const autoError = auto === undefined ? undefined : await checkAutoValue(auto, session.client);
  return [...injectionFindings(pod, sets, autoError), ...progress.flat()];
}

/** Where one injected pod is in the rollout, and what its own agent says if it is not at rest. */
export async function progressFindings(session: Session, pod: Pod, set: ConfigMapSet): Promise<Finding[]> {
  const { name, phase, revision, error } = podRow(pod, set);
  const look = phaseLook(phase);
  const message = `pod ${name} is ${phase}${revision ? ` on revision ${revision}` : ''}${error ? `: ${error}` : ''}`;
  if (look === LOOKS.good || look === LOOKS.idle) return [{ level: 'ok', message }];

  const kubectl = `kubectl${session.scope}`;
  const container = agentsOf(pod.spec).get(set.metadata.name)?.sidecar?.name;
  const isRunning = pod.status?.phase === 'Running';
  const advice =
    phase === 'Unready' || !isRunning || !container
      ? `${kubectl} describe pod ${name}`
      : `${kubectl} logs ${name} -c ${container}`;
  const finding: Finding =
    look === LOOKS.busy && !error ? { level: 'note', message } : { level: 'problem', message, advice };
  if (!isRunning || !container) return [finding];
  const said = await check(`the agent of pod ${name}`, async () => {
    const status = statusInLog(await session.client.logs(pod.metadata, { container, tailLines: LOG_LINES }));
    if (!status || (error && status.error === error)) return [];
    return [{ level: 'note', message: `its agent reports ${status.phase}${status.error ? `: ${status.error}` : ''}` }];
  });
  return [finding, ...said];
}
