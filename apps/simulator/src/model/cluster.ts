import { STATE_LABEL } from '@configmapset/api';
import type { Random } from '@configmapset/core/random';
import type { Service } from '@configmapset/kube';
import { admit, HANDLER, POD_LABELS } from './admission.ts';
import { SimulatedBudget } from './disruption-budget.ts';
import type { Incident } from './incidents.ts';
import { SimulatedPod } from './pod.ts';
import { SimulatedSet, type SetSetup } from './set.ts';
import { ifAfter, wholeSeconds } from './time.ts';

export interface Setup extends SetSetup {
  /** One ReplicaSet to a zone, with its size. */
  replicas: Record<string, number>;
  /** A second set on the same pods. */
  otherSet?: SetSetup;
  /** The `maxUnavailable` of a PodDisruptionBudget on all pods. */
  disruptionBudget?: number;
  /** The pods have a second container, which mounts no config. */
  hasSidecar?: boolean;
  /** No Service selects the pods. */
  getsNoRequests?: boolean;
  /** The image has no digest in its own repository. */
  sideLoaded?: boolean;
  /** The nodes run CRI-O, and a policy admits only the digest of the image's index. */
  signedIndex?: boolean;
  openKruise?: boolean;
}

const DIGEST = `sha256:${'5'.repeat(64)}`;
const GRACE_SECONDS = 30;

/** Everything but the controller: the API server's objects, the workloads, and the party behind the lifecycle hooks. */
export class Cluster {
  now = Date.UTC(2030, 0);
  readonly setup: Setup;
  readonly random: Random;
  readonly sets: readonly [SimulatedSet, ...SimulatedSet[]];
  readonly replicas: Record<string, number>;
  readonly pods = new Map<string, SimulatedPod>();
  /** The pods that have been deleted, and when their objects go. */
  readonly terminating = new Map<SimulatedPod, number>();
  readonly budget?: SimulatedBudget;
  /** Until when new pods find no node, no image or no dependency, gates say no, and Prometheus and watches are silent. */
  readonly outages = { scheduler: 0, registry: 0, dependency: 0, preflights: 0, gates: 0, metrics: 0, watches: 0 };
  /** Rises with every change of a pod, a node or a set. */
  version = 0;
  trace?: (line: string) => void;
  #serial = 0;
  #firstIncidentAt?: number;

  constructor(setup: Setup, random: Random) {
    this.setup = setup;
    this.random = random;
    this.replicas = { ...setup.replicas };
    const onChange = (description?: string): void => {
      this.version++;
      if (description) this.trace?.(description);
    };
    const other = setup.otherSet ? [new SimulatedSet('other', setup.otherSet, onChange)] : [];
    this.sets = [new SimulatedSet('web', setup, onChange), ...other];
    if (setup.disruptionBudget !== undefined) this.budget = new SimulatedBudget(setup.disruptionBudget);
  }

  get services(): Service[] {
    return this.setup.getsNoRequests ? [] : [{ metadata: { name: 'web' }, spec: { selector: POD_LABELS } }];
  }

  get expectedPods(): number {
    let count = 0;
    for (const zone in this.replicas) count += this.replicas[zone] ?? 0;
    return count;
  }

  podsOf(zone: string): SimulatedPod[] {
    const pods = [];
    for (const pod of this.pods.values()) if (pod.zone === zone) pods.push(pod);
    return pods;
  }

  /** Also a pod that is terminating. */
  find(uid: string): SimulatedPod | undefined {
    return this.pods.get(uid) ?? this.terminating.keys().find((pod) => pod.uid === uid);
  }

  remove(pod: SimulatedPod, why: SimulatedPod['removal'] = 'deleted'): void {
    if (!this.pods.delete(pod.uid)) return;
    this.trace?.(`${pod.uid} is ${why}`);
    pod.removal = why;
    this.terminating.set(pod, this.now + this.random.between(1200, 2500));
    const deletion = {
      deletionTimestamp: wholeSeconds(this.now + GRACE_SECONDS * 1000),
      deletionGracePeriodSeconds: GRACE_SECONDS,
    };
    pod.update({ ...pod.object, metadata: { ...pod.object.metadata, ...deletion } });
  }

  /** Something befalls the pod from now on. */
  afflict(pod: SimulatedPod, kind: Incident['kind'], seconds = Infinity, details: Partial<Incident> = {}): void {
    this.trace?.(`fault: ${pod.uid} ${kind} for ${seconds} s ${JSON.stringify(details)}`);
    this.#firstIncidentAt ??= this.now;
    pod.suffer({ kind, from: this.now, until: this.now + seconds * 1000, ...details });
  }

  /** Nothing has befallen the pod, nor any older one that it may have been compared with when it was new. */
  isUntroubled({ incidents, createdAt }: SimulatedPod): boolean {
    return incidents.all.length === 0 && createdAt <= (this.#firstIncidentAt ?? Infinity);
  }

  /** Every pod fails its probe, new ones too. */
  takeDependencyDown(seconds = Infinity): void {
    this.outages.dependency = this.now + seconds * 1000;
    for (const pod of this.pods.values()) this.afflict(pod, 'dependencyDown', seconds);
  }

  endFaults(): void {
    this.trace?.('the faults end');
    for (const pod of this.pods.values()) pod.incidents.endAll(this.now);
    for (const [name, until] of Object.entries(this.outages))
      Object.assign(this.outages, { [name]: Math.min(until, this.now) });
  }

  /** The earliest time at which a step can change anything. */
  nextChangeAt(): number {
    const { now, outages } = this;
    if (this.terminating.size > 0 || this.budget?.isBehind(this.#healthyPods, this.expectedPods)) return now;
    let next = Math.min(ifAfter(now, outages.preflights), ifAfter(now, outages.gates), ifAfter(now, outages.metrics));
    for (const pod of this.pods.values()) {
      next = Math.min(next, this.#wantedHandler(pod) ? now : pod.nextChangeAt(now));
      if (next <= now) return now;
    }
    for (const zone in this.replicas) if (this.podsOf(zone).length !== this.replicas[zone]) return now;
    return next;
  }

  stepTo(now: number): void {
    const { random } = this;
    this.now = now;
    // The budget goes first, so that it is at least one step behind the pods.
    this.budget?.step(this.#healthyPods, this.expectedPods, random);
    for (const [pod, goneAt] of this.terminating) if (now >= goneAt && this.terminating.delete(pod)) this.version++;
    for (const pod of this.pods.values()) {
      pod.step(now, random);
      this.#answerHook(pod);
    }
    // The webhook admits no pod before each set's first revision is stored.
    if (!this.sets.every(({ object }) => object.status)) return;
    for (const zone in this.replicas) this.#scale(zone, this.replicas[zone] ?? 0);
  }

  get #healthyPods(): number {
    let count = 0;
    for (const pod of this.pods.values()) if (pod.reportedReady) count++;
    return count;
  }

  #scale(zone: string, wanted: number): void {
    const pods = this.podsOf(zone);
    if (pods.length > wanted) this.remove(this.random.pick(pods), 'scaledAway');
    if (pods.length >= wanted || !this.random.chance(0.7)) return;
    for (let count = pods.length; count < wanted; count++) this.#create(zone);
  }

  #create(zone: string): void {
    const { now, outages, setup, sets } = this;
    const uid = `${zone}-${++this.#serial}`;
    const objects = sets.map(({ object }) => object);
    const pod = new SimulatedPod(admit(objects, { uid, zone, hasSidecar: setup.hasSidecar ?? false, now }), {
      sets: sets.map(({ name }) => name),
      runtime: setup.signedIndex ? 'cri-o://1.34.0' : 'containerd://1.6.0',
      imageID: setup.sideLoaded ? DIGEST : `docker.io/library/nginx@${DIGEST}`,
      now,
      onChange: this.#podChanged,
    });
    pod.isSensitive = this.#serial % 2 === 0;
    if (now < outages.scheduler) pod.suffer({ kind: 'pending', from: now, until: outages.scheduler });
    if (now < outages.registry) pod.suffer({ kind: 'imagePull', from: now, until: outages.registry });
    if (now < outages.dependency) pod.suffer({ kind: 'dependencyDown', from: now, until: outages.dependency });
    this.pods.set(uid, pod);
    this.trace?.(
      `${uid} is admitted on ${pod.mounts.map(({ target }) => target?.revision ?? 'no revision').join(', ')}`,
    );
    this.version++;
  }

  readonly #podChanged = ({ uid, object, reportedReady, app, mounts }: SimulatedPod): void => {
    this.version++;
    this.trace?.(
      `  ${uid} v${object.metadata.resourceVersion} ready=${reportedReady} running=${app.running} ` +
        `starts=${app.instances} loaded=${mounts.map(({ loaded }) => loaded).join(',')}`,
    );
  };

  /** The value that the party behind the lifecycle hooks has yet to give its label. */
  #wantedHandler({ object }: SimulatedPod): string | undefined {
    if (!this.sets[0].object.spec.lifecycle) return undefined;
    const { [STATE_LABEL]: state, [HANDLER]: present } = object.metadata.labels ?? {};
    const wanted = String(state === 'Normal' || state === 'Updated');
    return state === 'Updating' || present === wanted ? undefined : wanted;
  }

  #answerHook(pod: SimulatedPod): void {
    const wanted = this.#wantedHandler(pod);
    if (!wanted || this.random.chance(0.4)) return;
    const { metadata } = pod.object;
    pod.update({ ...pod.object, metadata: { ...metadata, labels: { ...metadata.labels, [HANDLER]: wanted } } });
  }
}
