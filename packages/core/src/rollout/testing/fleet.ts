import { findCondition, podKeys, type Condition } from '@configmapset/api';
import type { Pod } from '@configmapset/kube';
import type { Setup } from '../../simulation/cluster.ts';
import { revisionId } from '../../simulation/configs.ts';
import { KEY } from '../../simulation/controller.ts';
import type { SimulatedPod } from '../../simulation/pod.ts';
import { SET } from '../../simulation/workload.ts';
import { World } from '../../simulation/world.ts';
import { memberOf, plan, trimPod, type Observation, type Plan } from '../index.ts';

export const V1 = revisionId(1, 'good');
export const V2 = revisionId(2, 'good');
export const V3 = revisionId(3, 'good');
export const KEYS = podKeys(SET);
export const HOOK = { type: 'PostHook' as const, postHook: { httpGet: [{ port: 'http', path: '/reload' }] } };

/** Simulated pods that have started on {@link V1}, with the questions that tests ask of them. */
export class Fleet extends World {
  constructor(setup: Partial<Setup> = {}) {
    super({ replicas: { a: 4 }, revision: V1, effectPolicy: HOOK, ...setup });
    this.run(15);
  }

  get pods(): SimulatedPod[] {
    return [...this.cluster.pods.values()];
  }

  get status(): Plan['status'] {
    return this.cluster.set.status ?? {};
  }

  /** The Ready condition. */
  get verdict(): Condition | undefined {
    return findCondition(this.status, 'Ready');
  }

  /** The pods whose app has read the revision. */
  on(revision: string): SimulatedPod[] {
    return this.pods.filter(({ app }) => app.loaded === revision);
  }

  until(done: () => unknown): void {
    if (!this.runUntil(() => Boolean(done()), 300)) throw new Error(`Gave up waiting: ${this.verdict?.message}`);
  }

  untilReason(reason: string): void {
    this.until(() => this.verdict?.reason === reason);
  }

  /** Lets everything happen that is going to, and returns the pods that were ever given the revision. */
  reach(revision: string, seconds = 90): Set<string> {
    const reached = new Set<string>();
    this.runUntil(() => {
      for (const { target, uid } of this.pods) if (target?.revision === revision) reached.add(uid);
      return false;
    }, seconds);
    return reached;
  }

  /** One plan that is not carried out, on the fleet as it is or with other facts. */
  plan({ objects, ...facts }: Partial<Observation> & { objects?: Pod[] } = {}): Plan {
    const { set, revision, history, now } = this.cluster;
    return plan({
      set,
      update: { id: revision },
      history,
      pods: (objects ?? this.pods.map(({ object }) => object)).map((pod) => memberOf(trimPod(pod), SET, KEY)),
      live: false,
      node: (name) => ({ metadata: { name }, status: { conditions: [{ type: 'Ready', status: 'True' }] } }),
      disruptionBudgets: [],
      canRecreateContainers: false,
      refusals: new Map(),
      answers: new Map(),
      now,
      ...facts,
    });
  }
}

export function annotated(pod: Pod, annotations: Record<string, string>): Pod {
  return { ...pod, metadata: { ...pod.metadata, annotations: { ...pod.metadata.annotations, ...annotations } } };
}

/** The names of the pods that a plan changes. */
export function moved({ writes }: Plan): string[] {
  return writes.filter(({ change }) => change).map(({ member }) => member.name);
}
