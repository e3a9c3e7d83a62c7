import { isDeepStrictEqual } from 'node:util';
import { findCondition, type ConfigMapSetStatus } from '@configmapset/api';
import type { Node, Pod } from '@configmapset/kube';
import { memberOf, patchOf, plan, trimPod, type Answer, type Member, type Question } from '../rollout/index.ts';
import type { Cluster } from './cluster.ts';
import { qualityOf } from './configs.ts';
import type { Referee } from './referee.ts';
import { SET } from './workload.ts';

export const KEY = Buffer.from('simulation');
const [LIVE_NODE, DEAD_NODE] = ['True', 'False'].map((status): Node => ({
  metadata: { name: 'node' },
  status: { conditions: [{ type: 'Ready', status }] },
}));

/**
 * The I/O around the planner, with nothing but the cluster for a memory. It plans only when the real controller
 * would: on an event, on an answer or at `wakeAt`. So a wait that nothing ends shows as a fleet that never converges.
 */
export class Controller {
  /** Until then the watch delivers nothing. */
  staleUntil = 0;
  /** Until then there is no leader. */
  downUntil = 0;
  /** It dies after this many more writes, whatever else the plan holds. */
  writesToLive = Infinity;

  readonly #cluster: Cluster;
  readonly #referee: Referee;
  readonly #members = new Map<string, Member>();
  readonly #deadNodes = new Set<string>();
  readonly #answers = new Map<string, Answer>();
  readonly #recreateRequests = new Set<string>();
  #questions: Question[] = [];
  #cursor = 0;
  #seenSet?: unknown;
  #wakeAt = 0;
  #hasListed = false;

  constructor(cluster: Cluster, referee: Referee) {
    this.#cluster = cluster;
    this.#referee = referee;
  }

  /** Nothing is pending but perhaps a far-off deadline. */
  get isIdle(): boolean {
    return this.#hasListed && this.#cursor === this.#cluster.events.length && this.#seenSet === this.#cluster.set;
  }

  kill(): void {
    this.#cluster.trace?.('the controller dies');
    this.downUntil = this.#cluster.now + this.#cluster.random.between(0, 4000);
    this.writesToLive = Infinity;
    this.#hasListed = false;
    this.#questions = [];
    this.#answers.clear();
    this.#wakeAt = 0;
  }

  step(): void {
    const { now, set } = this.#cluster;
    if (now < this.downUntil) return;
    if (!this.#hasListed || now >= this.staleUntil) this.#catchUp();
    this.#hasListed = true;
    for (const question of this.#questions) this.#pursue(question);
    if (now < this.#wakeAt && set === this.#seenSet) return;
    if (!this.#reconcile(false)) return;
    this.#catchUp();
    this.#reconcile(true);
  }

  /** Returns whether the plan wants a live list. */
  #reconcile(live: boolean): boolean {
    const cluster = this.#cluster;
    const pods = [...this.#members.values()];
    const result = plan({
      set: cluster.set,
      update: { id: cluster.revision },
      history: cluster.history,
      pods,
      live,
      node: (name) => (this.#deadNodes.has(name) ? DEAD_NODE : LIVE_NODE),
      disruptionBudgets: [],
      canRecreateContainers: cluster.setup.openKruise ?? false,
      refusals: new Map(),
      answers: this.#answers,
      now: cluster.now,
    });
    this.#seenSet = cluster.set;
    this.#wakeAt = result.wakeAt ?? Infinity;
    this.#questions = result.questions;
    for (const key of this.#answers.keys())
      if (!result.questions.some((question) => question.key === key)) this.#answers.delete(key);

    this.#referee.sawStatus(result.status, pods);
    if (!isDeepStrictEqual(result.status, cluster.set.status)) {
      if (!this.#survives()) return false;
      cluster.trace?.(describeStatus(result.status));
      // The real controller is not woken by its own status, so the plan must have done all that there is to do.
      this.#seenSet = cluster.set = { ...cluster.set, status: result.status };
    }
    for (const write of result.writes) {
      if (!this.#survives()) return false;
      const { member, change } = write;
      const patch = patchOf(write, SET, KEY);
      const object = this.#referee.watchWrite(write, () => cluster.patch(member.uid, patch));
      if (object) this.#remember(object);
      cluster.trace?.(
        `${object ? 'write' : 'conflict'} ${member.name} ${change?.record.move?.step ?? '-'} ` +
          `target=${change?.target.revision} hold=${change?.target.hold} confirmed=${Boolean(change?.record.confirmed)}`,
      );
    }
    for (const { uid, pod } of result.evictions) {
      if (!this.#survives()) return false;
      if (cluster.pods.get(uid)?.object.metadata.resourceVersion !== pod.metadata.resourceVersion) continue;
      this.#referee.sawEviction(uid);
      cluster.remove(uid);
      // The real controller reads the pod again.
      this.#members.delete(uid);
      this.#wakeAt = 0;
    }
    return result.wantsLiveList;
  }

  #survives(): boolean {
    if (this.writesToLive-- > 0) return true;
    this.kill();
    return false;
  }

  #catchUp(): void {
    const { events } = this.#cluster;
    if (this.#cursor === events.length) return;
    const newest = new Map(events.slice(this.#cursor).map((event) => [event.uid, event]));
    for (const { uid, object, nodeReady } of newest.values()) {
      this.#deadNodes[nodeReady ? 'delete' : 'add'](uid);
      if (object) this.#remember(object);
      else this.#members.delete(uid);
    }
    this.#cursor = events.length;
    this.#wakeAt = 0;
  }

  /** The controller's own writes enter its cache at once, however far the watch lags. */
  #remember(object: Pod): void {
    const { uid = '', resourceVersion } = object.metadata;
    if (this.#members.get(uid)?.pod.metadata.resourceVersion !== resourceVersion)
      this.#members.set(uid, memberOf(trimPod(object), SET, KEY));
  }

  #pursue(question: Question): void {
    const answer = this.#ask(question);
    if (!answer || isDeepStrictEqual(answer, this.#answers.get(question.key))) return;
    this.#answers.set(question.key, answer);
    this.#wakeAt = 0;
  }

  #ask(question: Question): Answer | undefined {
    const { pods, now, outages, replicas, revision } = this.#cluster;
    switch (question.kind) {
      case 'agent': {
        const pod = pods.get(question.pod.metadata.uid ?? '');
        return pod?.runs(now) ? { kind: 'agent', status: pod.agent.status(pod.uid) } : trouble('no route to host');
      }
      case 'gate':
        return now < outages.gates ? trouble('HTTP status 503') : { kind: 'agreed' };
      case 'metric':
        return { kind: 'samples', values: now < outages.metrics ? [] : [qualityOf(revision) === 'good' ? 0 : 1] };
      case 'recreate': {
        const pod = pods.get(question.pod.metadata.uid ?? '');
        if (pod && !this.#recreateRequests.has(question.name)) pod.restartRequested = true;
        this.#recreateRequests.add(question.name);
        return undefined;
      }
      case 'successor': {
        const zone = question.successor.owner.name;
        const isComing = (): boolean =>
          [...this.#members.values()].filter(({ pod }) => pod.metadata.labels?.zone === zone).length <
          (replicas[zone] ?? 0);
        if (!isComing()) this.#catchUp();
        return { kind: 'successor', coming: isComing(), sure: true };
      }
    }
  }
}

function trouble(message: string): Answer {
  return { kind: 'trouble', message };
}

export function describeStatus(status: ConfigMapSetStatus = {}): string {
  const { rollout, currentRevision } = status;
  const { reason, message } = findCondition(status, 'Ready') ?? {};
  return `status current=${currentRevision} ${rollout?.stage}/${rollout?.batch} ${reason}: ${message}`;
}
