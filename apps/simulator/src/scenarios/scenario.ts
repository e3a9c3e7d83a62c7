import { findCondition, podKeys, type Condition, type ConfigMapSetStatus } from '@configmapset/api';
import { managedPodOf, planRollout, trimPod, type RolloutPlan } from '@configmapset/core/rollout';
import type { Pod } from '@configmapset/kube';
import type { EffectType } from '@configmapset/protocol';
import { KEY } from '../control-plane/caches.ts';
import type { Setup } from '../model/cluster.ts';
import type { Mount } from '../model/mount.ts';
import type { SimulatedPod } from '../model/pod.ts';
import { revisionId } from '../model/revisions.ts';
import type { Policies, SimulatedSet } from '../model/set.ts';
import { World } from '../world.ts';

export const V1 = revisionId(1, 'good');
export const V2 = revisionId(2, 'good');
export const V3 = revisionId(3, 'good');
export const INVALID = revisionId(9, 'invalid');
export const CRASHING = revisionId(9, 'crashing');
export const UNREADY = revisionId(9, 'unready');
export const KEYS = podKeys('web');
export const HOOK = { type: 'PostHook' as const, postHook: { httpGet: [{ port: 'http', path: '/reload' }] } };
export const RESTART = { type: 'ReStart' as const };
export const RECREATE = { type: 'Recreate' as const };

type Observation = Parameters<typeof planRollout>[0];

/** A cluster whose pods have started on {@link V1}, with the questions that tests ask of it. The referee watches. */
export class Scenario extends World {
  static async start(setup: Partial<Setup> = {}): Promise<Scenario> {
    const scenario = new Scenario({ replicas: { a: 4 }, revision: V1, effectPolicy: HOOK, ...setup });
    await scenario.run(15);
    return scenario;
  }

  get set(): SimulatedSet {
    return this.cluster.sets[0];
  }

  get now(): number {
    return this.cluster.now;
  }

  get pods(): SimulatedPod[] {
    return [...this.cluster.pods.values()];
  }

  get status(): ConfigMapSetStatus {
    return this.set.object.status ?? {};
  }

  /** The Ready condition. */
  get ready(): Condition | undefined {
    return findCondition(this.status, 'Ready');
  }

  get canary(): SimulatedPod | undefined {
    return this.cluster.pods.get(this.status.rollout?.canary.uid ?? '');
  }

  /** The pods whose app has read the revision. */
  on(revision: string): SimulatedPod[] {
    return this.pods.filter((pod) => configOf(pod).loaded === revision);
  }

  allServe(revision: string): boolean {
    const serving = this.on(revision).filter((pod) => pod.serves(this.now));
    return serving.length === this.cluster.expectedPods && serving.length === this.pods.length;
  }

  async until(done: () => unknown, seconds = 300): Promise<void> {
    if (!(await this.runUntil(done, seconds)))
      throw new Error(`Gave up waiting: ${this.ready?.reason}: ${this.ready?.message}`);
  }

  untilReason(reason: string, seconds?: number): Promise<void> {
    return this.until(() => this.ready?.reason === reason, seconds);
  }

  untilCurrent(revision: string, seconds?: number): Promise<void> {
    return this.until(() => this.status.currentRevision === revision, seconds);
  }

  /** Lets everything happen that is going to, and returns the pods that were ever given the revision. */
  async reach(revision: string, seconds = 90): Promise<Set<string>> {
    const reached = new Set<string>();
    await this.runUntil(() => {
      for (const pod of this.cluster.pods.values())
        if (configOf(pod).target?.revision === revision) reached.add(pod.uid);
    }, seconds);
    return reached;
  }

  /** The reasons of the Events on a set. */
  eventsOf(set = this.set): string[] {
    return this.controller.events.filter(({ object }) => object === set.name).map(({ reason }) => reason);
  }

  /** One plan from a live list that is not carried out, on the cluster as it is or with other facts. */
  plan({
    objects = this.pods.map(({ object }) => object),
    ...facts
  }: Partial<Observation> & { objects?: Pod[] } = {}): RolloutPlan {
    const { object, revision, history, name } = this.set;
    const pods = objects.map((pod) => trimPod(pod));
    return planRollout({
      set: object,
      update: { id: revision },
      history,
      sourceVersions: {},
      pods: pods.map((pod) => managedPodOf(pod, name, KEY)),
      live: true,
      node: (node) => ({ metadata: { name: node }, status: { conditions: [{ type: 'Ready', status: 'True' }] } }),
      setExists: (set) => this.cluster.sets.some((each) => each.name === set),
      disruptionBudgets: [],
      namespacePods: () => pods,
      claimedPods: new Set(),
      canRecreateContainers: false,
      refusals: new Map(),
      queryResults: new Map(),
      now: this.now,
      ...facts,
    });
  }
}

/** The first set's files in the pod. */
export function configOf(pod: SimulatedPod): Mount {
  return pod.mountOf('web');
}

export function effectOf(type: EffectType): Policies['effectPolicy'] {
  return type === 'PostHook' ? HOOK : { type };
}

export function annotated(pod: Pod, annotations: Record<string, string>): Pod {
  return { ...pod, metadata: { ...pod.metadata, annotations: { ...pod.metadata.annotations, ...annotations } } };
}

/** The names of the pods that a plan changes. */
export function moved({ writes }: RolloutPlan): string[] {
  return writes.filter(({ change }) => change).map(({ pod }) => pod.name);
}
