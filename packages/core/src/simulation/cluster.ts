import { specSchema, STATE_LABEL, type ConfigMapSet, type ConfigMapSetSpecInput } from '@configmapset/api';
import type { Pod } from '@configmapset/kube';
import type { PodPatch } from '../rollout/pod-patch.ts';
import { SimulatedPod } from './pod.ts';
import type { Random } from './random.ts';
import { admit, APP, HANDLER, SET } from './workload.ts';

export type Policies = Pick<ConfigMapSetSpecInput, 'effectPolicy' | 'updateStrategy' | 'lifecycle'>;

export interface Setup extends Policies {
  /** One ReplicaSet to a zone, with its size. */
  replicas: Record<string, number>;
  revision: string;
  /** The image has no digest in its own repository. */
  sideLoaded?: boolean;
  openKruise?: boolean;
}

/** What a watch delivers. Without an object, the pod is gone. */
export interface PodEvent {
  at: number;
  uid: string;
  object?: Pod;
  nodeReady: boolean;
}

const BASE_SPEC = { selector: { matchLabels: { app: SET } }, containers: [{ name: APP, mountPath: '/etc/app' }] };
const DIGEST = `sha256:${'5'.repeat(64)}`;

/** Everything but the controller: the API server, the workloads, the pods, and the party behind the lifecycle hooks. */
export class Cluster {
  now = Date.UTC(2030, 0);
  set: ConfigMapSet;
  /** The revision of the set's content, and those that it has had, oldest first. */
  revision: string;
  history: string[];
  readonly replicas: Record<string, number>;
  readonly pods = new Map<string, SimulatedPod>();
  readonly events: PodEvent[] = [];
  /** Until when new pods find no node, gates say no, and Prometheus has no data. */
  readonly outages = { scheduler: 0, gates: 0, metrics: 0 };
  readonly setup: Setup;
  readonly random: Random;
  trace?: (line: string) => void;
  #serial = 0;

  constructor(setup: Setup, random: Random) {
    const { replicas, revision, effectPolicy, updateStrategy, lifecycle } = setup;
    this.setup = setup;
    this.random = random;
    this.replicas = { ...replicas };
    this.revision = revision;
    this.history = [revision];
    this.set = {
      metadata: { name: SET, namespace: 'default', generation: 1 },
      spec: specSchema.parse({ ...BASE_SPEC, effectPolicy, updateStrategy, lifecycle }),
    };
  }

  /** A user's edit: new content, new policies, or both. */
  apply({ revision, ...policies }: Policies & { revision?: string }): void {
    this.trace?.(`apply ${JSON.stringify({ revision, ...policies })}`);
    if (revision) {
      this.revision = revision;
      this.history = [...this.history.filter((id) => id !== revision), revision];
    }
    const { metadata, spec } = this.set;
    this.set = {
      ...this.set,
      metadata: { ...metadata, generation: (metadata.generation ?? 0) + 1 },
      spec: Object.keys(policies).length > 0 ? specSchema.parse({ ...spec, ...policies }) : spec,
    };
  }

  annotate(key: string, value: string): void {
    this.trace?.(`annotate ${key}=${value}`);
    const { metadata } = this.set;
    this.set = { ...this.set, metadata: { ...metadata, annotations: { ...metadata.annotations, [key]: value } } };
  }

  /** Returns the new object, or nothing for a conflict or a pod that is gone. */
  patch(uid: string, { metadata, spec }: PodPatch): Pod | undefined {
    const pod = this.pods.get(uid);
    if (!pod?.object.spec || pod.object.metadata.resourceVersion !== metadata.resourceVersion) return undefined;
    const before = pod.object;
    const containers = pod.object.spec.containers.map((container) => ({
      ...container,
      ...spec?.containers?.find(({ name }) => name === container.name),
    }));
    pod.update({
      ...before,
      metadata: {
        ...before.metadata,
        labels: { ...before.metadata.labels, ...metadata.labels },
        annotations: { ...before.metadata.annotations, ...metadata.annotations },
      },
      spec: spec ? { ...pod.object.spec, containers } : before.spec,
    });
    return pod.object;
  }

  remove(uid: string): void {
    this.trace?.(`${uid} is gone`);
    if (this.pods.delete(uid)) this.events.push({ at: this.now, uid, nodeReady: true });
  }

  podsOf(zone: string): SimulatedPod[] {
    return [...this.pods.values()].filter((pod) => pod.zone === zone);
  }

  step(): void {
    const { random } = this;
    this.now += random.between(300, 1100);
    for (const pod of this.pods.values()) {
      pod.step(this.now, random);
      if (this.set.spec.lifecycle) this.#answerHook(pod);
    }
    // The webhook admits no pod before the set's first revision is stored.
    if (!this.set.status) return;
    for (const [zone, wanted] of Object.entries(this.replicas)) {
      const pods = this.podsOf(zone);
      if (pods.length > wanted) this.remove(random.pick(pods).uid);
      for (let count = pods.length; count < wanted && random.chance(0.7); count++) this.#create(zone);
    }
  }

  #create(zone: string): void {
    const uid = `${zone}-${++this.#serial}`;
    const imageID = this.setup.sideLoaded ? DIGEST : `docker.io/library/nginx@${DIGEST}`;
    const announce = (): void => {
      this.trace?.(`  ${uid} v${pod.object.metadata.resourceVersion} ready=${pod.reportedReady} app=${pod.app.loaded}`);
      this.events.push({ at: this.now, uid, object: pod.object, nodeReady: pod.nodeReady });
    };
    const pod = new SimulatedPod(admit(this.set, uid, zone, this.now), imageID, this.now, announce);
    pod.unschedulableUntil = this.outages.scheduler;
    this.pods.set(uid, pod);
    this.trace?.(`${uid} is admitted on ${pod.target?.revision ?? 'no revision'}`);
    announce();
  }

  #answerHook(pod: SimulatedPod): void {
    const { metadata } = pod.object;
    const state = metadata.labels?.[STATE_LABEL];
    const wanted = String(state === 'Normal' || state === 'Updated');
    if (state === 'Updating' || metadata.labels?.[HANDLER] === wanted || this.random.chance(0.4)) return;
    pod.update({ ...pod.object, metadata: { ...metadata, labels: { ...metadata.labels, [HANDLER]: wanted } } });
  }
}
