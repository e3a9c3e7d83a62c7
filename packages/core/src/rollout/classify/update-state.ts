import { ENV, type AgentStatus, type Target } from '@configmapset/protocol';
import type { ManagedPod } from '../../managed-pod/managed-pod.ts';
import { isPreparing, type PodUpdate } from '../../managed-pod/record.ts';
import { envValue, STARTING_REASONS, statusOf } from '../../pod.ts';
import type { PlanContext } from '../context/context.ts';
import type { Overlay, Query } from '../context/observation.ts';

/** Where a pod stands with its target. `update/transition.ts` says what follows from each state. */
export type UpdateState =
  /** It was admitted without one, or its annotation is garbled. */
  | { kind: 'NoTarget' }
  /** It is being drained or waits for a lifecycle hook, and still has its old target. */
  | { kind: 'Preparing'; target: Target; update: PodUpdate }
  /** Its agent has yet to confirm the target. There is no `update` for a first target, or where the record is lost. */
  | { kind: 'Publishing'; target: Target; update?: PodUpdate; agent: AgentReport }
  | { kind: 'Restarting'; target: Target; update: PodUpdate }
  /** It has confirmed the target, and waits for a lifecycle hook's handlers to return. */
  | { kind: 'Returning'; target: Target; update: PodUpdate }
  | { kind: 'Failed'; target: Target; error: string }
  | { kind: 'Confirmed'; target: Target };

export interface AgentReport {
  /** Absent while the pod has no address. */
  query?: Query;
  /** Present once the agent has seen the target. */
  status?: AgentStatus;
  /** What is known so far, as the end of a sentence about the pod. */
  summary: string;
}

export function updateStateOf(pod: ManagedPod, context: PlanContext): UpdateState {
  const { target, update, record, confirmed } = pod;
  if (!target) return { kind: 'NoTarget' };
  if (update && isPreparing(update)) return { kind: 'Preparing', target, update };
  if (record?.error !== undefined) return { kind: 'Failed', target, error: record.error };
  if (update?.step === 'Restarting' || update?.step === 'Returning') return { kind: update.step, target, update };
  if (confirmed) return { kind: 'Confirmed', target };
  return { kind: 'Publishing', target, update, agent: agentReportOf(pod, target, context) };
}

/** When the pod got the files of its target, by the node's clock, if that is known. */
export function publishedAtOf(state: UpdateState, { confirmed, update }: ManagedPod): number | undefined {
  if (state.kind === 'Preparing') return undefined;
  if (state.kind !== 'Publishing') return confirmed?.publishedAt ?? confirmed?.at ?? update?.restart?.publishedAt;
  const { status } = state.agent;
  return status?.revision === state.target.revision ? status.publishedAt : undefined;
}

/** The query for the pod's agent about its present target, and what the agent has said. */
export function agentReportOf(pod: ManagedPod, target: Target, context: PlanContext): AgentReport {
  const { object, uid, agents, initialized } = pod;
  const container = initialized ? agents?.sidecar : agents?.init;
  const ip = object.status?.podIP;
  if (!container || !ip) return { summary: 'has not started' };

  const awaited = { target: target.id, hold: target.hold ?? false };
  const key = ['agent', uid, ip, container.name, awaited.target, awaited.hold].join('/');
  const port = Number(envValue(container, ENV.port));
  const query: Query = {
    kind: 'agent',
    key,
    pod: object,
    container: container.name,
    port,
    awaited,
    ...overlaysOf(pod, target),
  };
  const result = context.queryResults.get(key);
  if (result?.kind === 'trouble') {
    const summary =
      describeAbsentAgent(object, container.name) ?? `has an agent that cannot be asked: ${result.message}`;
    return { query, summary };
  }
  if (result?.kind !== 'agent' || result.status.podUID !== uid)
    return { query, summary: `is taking revision ${target.revision}` };

  const { status } = result;
  const detail = status.error ? `: ${status.error}` : '';
  if (status.target !== target.id) return { query, summary: `has not seen its target yet${detail}` };
  return { query, status, summary: `is taking revision ${target.revision}${detail}` };
}

/** An agent that does not run refuses connections, and only kubelet can tell why. */
function describeAbsentAgent(pod: ManagedPod['object'], container: string): string | undefined {
  const { waiting, terminated } = statusOf(pod, container)?.state ?? {};
  if (STARTING_REASONS.includes(waiting?.reason ?? '')) return 'has yet to start its agent';
  const cause = waiting?.reason ?? (terminated?.exitCode ? `exit code ${terminated.exitCode}` : undefined);
  return cause && `cannot start its agent: container ${container}: ${cause}. Check the agent's image and settings`;
}

function overlaysOf({ delivery }: ManagedPod, { copies = {} }: Target): { overlays?: Overlay[] } {
  const overlays = delivery?.sources.flatMap(({ kind, overlay: name }, index) => {
    const copy = copies[index];
    return name && copy ? { kind, name, copy } : [];
  });
  return overlays?.length ? { overlays } : {};
}
