import { ENV, type AgentStatus, type Target } from '@configmapset/protocol';
import { envValue } from '../pod.ts';
import type { Member } from './member.ts';
import type { Notice, Question, Wait } from './observation.ts';
import type { Move, PodRecord, Step } from './record.ts';
import type { Scene } from './scene.ts';

/** How long an agent's hold or failure may take to show in Ready: its probe's failures, and kubelet's report. */
const ECHO_MS = 5000;

/** One write to a pod. */
export interface PodChange {
  target: Target;
  record: PodRecord;
  /** New spellings, by container. */
  images?: Record<string, string>;
  /** It takes the pod out of service, so a dry-run eviction must agree first. */
  disrupts?: boolean;
  notice?: Notice;
}

/** What one plan does about one pod. */
export interface Turn {
  change?: PodChange;
  evict?: boolean;
  question?: Question;
  wait?: Wait;
}

/** A member that has a target. */
export type Targeted = Member & { target: Target };

export function isTargeted(member: Member): member is Targeted {
  return member.target !== undefined;
}

/** Keeps the pod's target, but for the hold, and lays `fields` over its record. */
export function amend(member: Targeted, hold: boolean, fields: Partial<PodRecord>): PodChange {
  const { target, record, confirmed } = member;
  return {
    target: { ...target, hold: hold || undefined },
    record: { ...record, target: { id: target.id, revision: target.revision }, confirmed, ...fields },
  };
}

/** A hold or a failure that ends before Ready has shown it may still show, so Ready is not believed for a while. */
export function withEcho(change: PodChange, { target, ready, record }: Member, scene: Scene): PodChange {
  const endsHold = target?.hold && !change.target.hold;
  const endsFailure = record?.error !== undefined && change.record.error === undefined;
  const settlesAt = ready && (endsHold || endsFailure) ? scene.now + ECHO_MS : (record?.settlesAt ?? 0);
  return { ...change, record: { ...change.record, settlesAt: settlesAt > scene.now ? settlesAt : undefined } };
}

export function stepTo(move: Move, step: Step, scene: Scene): Move {
  return move.step === step ? move : { ...move, step, stepAt: scene.now };
}

export interface Consultation {
  question?: Question;
  status?: AgentStatus;
  /** What is known so far, as the end of a sentence about the pod. */
  news: string;
}

/** Asks the pod's agent about its present target, and reads what it has said. */
export function consult({ pod, uid, target, agents, initialized }: Targeted, scene: Scene): Consultation {
  const container = initialized ? agents?.sidecar : agents?.init;
  const ip = pod.status?.podIP;
  if (!container || !ip) return { news: 'has not started' };

  const awaited = { target: target.id, hold: target.hold ?? false };
  const key = ['agent', uid, ip, container.name, awaited.target, awaited.hold].join('/');
  const port = Number(envValue(container, ENV.port));
  const question: Question = { kind: 'agent', key, pod, container: container.name, port, awaited };
  const answer = scene.answers.get(key);
  if (answer?.kind === 'trouble') return { question, news: `has an agent that cannot be asked: ${answer.message}` };
  if (answer?.kind !== 'agent' || answer.status.podUID !== uid)
    return { question, news: `is taking revision ${target.revision}` };

  const { status } = answer;
  const detail = status.error ? `: ${status.error}` : '';
  if (status.target !== target.id) return { question, news: `has not seen its target yet${detail}` };
  return { question, status, news: `is taking revision ${target.revision}${detail}` };
}
