// An adopted workload under the real planner and the real admission, one second at a time.
import { AUTO_ANNOTATION, canaryGate, podKeys, specSchema, type ConfigMapSet } from '@configmapset/api';
import { adopt, startOf } from '@configmapset/core/admission';
import {
  copiesBundle,
  copyOf,
  desiredCopies,
  jointSecrets,
  laggingSecrets,
  originOf,
  type Copies,
} from '@configmapset/core/adoption';
import { managedPodOf, planRollout, trimPod, type RolloutPlan } from '@configmapset/core/rollout';
import { findUses, splitId, templateOf } from '@configmapset/core/workloads';
import type { Node, Pod, PodTemplate } from '@configmapset/kube';
import { isReady, iso, LOST_NODE, runPod, type AppPod } from './app.ts';
import { ModelWorkload, type WorkloadShape } from './workload.ts';

const KEY = Buffer.from('simulation');
/** After this many seconds without a write, the clock jumps to the planner's next wake-up. No start or crash takes longer. */
const QUIET_STEPS = 8;
const GATE = canaryGate('web');

export class AdoptedWorld {
  readonly workload: ModelWorkload;
  readonly set: ConfigMapSet;
  /** The one value of each ConfigMap and Secret, by name. The copies are among them. */
  readonly data: Record<string, string> = { conf: 'f1', token: 's1' };
  /** Every pod that has started. */
  readonly started = new Set<AppPod>();
  /** The revisions of which a copy is gone for good. A pod that names one never starts. */
  readonly lost = new Set<string>();
  now = Date.UTC(2030, 0, 1);
  /** Without a leader nothing is planned. With no replica, pods bypass admission too. With no webhook, they only do that. */
  outage?: 'NoLeader' | 'NoReplica' | 'NoWebhook';
  /** So many more pods bypass admission, though the webhook seems to answer. */
  bypasses = 0;
  nodeLostAt = 0;
  writes = 0;
  fewestReady = Infinity;
  #requeueAt?: number;
  #queries: RolloutPlan['queries'] = [];
  readonly #history = new Map<string, Copies>();

  constructor(shape: WorkloadShape, updateStrategy: object = {}) {
    const spec = { workloadRef: { kind: shape.kind, name: 'web' }, effectPolicy: { type: 'Rollout' }, updateStrategy };
    this.set = {
      metadata: { name: 'web', namespace: 'team', uid: 'set', generation: 1 },
      spec: specSchema.parse(spec),
    };
    const template: PodTemplate = {
      metadata: { annotations: { [AUTO_ANNOTATION]: 'rollout' } },
      spec: {
        containers: [{ name: 'main', image: 'i1', readinessProbe: { periodSeconds: 3 } }],
        volumes: [
          { name: 'conf', configMap: { name: 'conf' } },
          { name: 'token', secret: { secretName: 'token' } },
        ],
      },
    };
    this.workload = new ModelWorkload(shape, template, (...args) => this.#admit(...args));
  }

  /** What each Ready pod runs. */
  get serving(): string[] {
    return this.workload.pods.filter(isReady).map(({ runs = '' }) => runs);
  }

  get verdict(): string {
    const [ready] = this.set.status?.conditions ?? [];
    return `${ready?.reason}: ${ready?.message}`;
  }

  /** As `helm upgrade` does it. `checksum` makes the template change with the config. */
  upgrade({ image, checksum, ...data }: { image?: string; checksum?: boolean; conf?: string; token?: string }): this {
    Object.assign(this.data, data);
    this.workload.edit(({ metadata, spec }) => {
      if (image) Object.assign(spec?.containers[0] ?? {}, { image });
      if (checksum) Object.assign(metadata?.annotations ?? {}, { checksum: `${this.data.conf} ${this.data.token}` });
    });
    return this;
  }

  run(seconds: number): this {
    const end = this.now + seconds * 1000;
    for (let quietSteps = 0; this.now < end;) {
      const before = this.writes;
      this.now += quietSteps < QUIET_STEPS ? 1000 : Math.max(1000, Math.min(end, this.#requeueAt ?? end) - this.now);
      if (!this.outage || this.outage === 'NoWebhook') this.#reconcile();
      // A pod of a new template is held at admission until the leader has seen that template.
      const known = this.set.status?.workloads?.[0]?.templates[0]?.id;
      if (this.outage || known === this.workload.hash) this.workload.step();
      for (const pod of this.workload.pods) {
        if (!pod.runs && this.#lacksCopy(pod.object)) continue;
        runPod(pod, this.now, () => this.#read(pod.object));
        if (pod.runs) this.started.add(pod);
      }
      this.fewestReady = Math.min(this.fewestReady, this.serving.length);
      quietSteps = this.writes === before && !this.outage ? quietSteps + 1 : 0;
    }
    return this;
  }

  /** Runs until all is quiet, and forgets what has happened so far. */
  settle(): this {
    this.run(400);
    this.started.clear();
    return Object.assign(this, { writes: 0, fewestReady: Infinity });
  }

  #node(name: string): Node {
    const lost = { status: 'Unknown', lastTransitionTime: iso(this.nodeLostAt) };
    return {
      metadata: { name },
      status: { conditions: [{ type: 'Ready', ...(name === LOST_NODE ? lost : { status: 'True' }) }] },
    };
  }

  #lacksCopy({ metadata }: Pod): boolean {
    return this.lost.has(metadata.annotations?.[podKeys('web').currentRevision] ?? '');
  }

  #read({ spec }: Pod): string {
    return [spec?.containers[0]?.image, ...findUses(spec).map(({ name }) => this.data[name])].join(' ');
  }

  #admit(name: string, hash: string, given: PodTemplate): AppPod {
    const { kind } = this.workload.shape;
    const template = templateOf(given);
    const isBypassing = this.bypasses > 0;
    if (isBypassing) this.bypasses--;
    const start =
      this.outage === 'NoReplica' || this.outage === 'NoWebhook' || isBypassing
        ? undefined
        : startOf(this.set, { workloadUID: 'web', templateID: template.id }, name);
    const { metadata, spec } = start ? adopt(given, this.set, template, start, this.#history) : structuredClone(given);
    const owner =
      kind === 'Deployment'
        ? { kind: 'ReplicaSet', name: `web-${hash}`, uid: hash }
        : { kind, name: 'web', uid: 'web' };
    const identity = {
      name,
      uid: `${name}/${this.now}`,
      creationTimestamp: iso(this.now),
      labels: { 'pod-template-hash': hash },
    };
    const ownerReferences = [{ apiVersion: 'apps/v1', controller: true, ...owner }];
    return { hash, object: { metadata: { ...metadata, ...identity, ownerReferences }, spec } };
  }

  #store(copies: Copies, asNewest: boolean): string {
    const id = copiesBundle(copies).revision;
    if (asNewest) this.#history.delete(id);
    this.#history.set(id, copies);
    return id;
  }

  #reconcile(): void {
    const { set, now } = this;
    const history = this.#history;
    const workload = this.workload.observe();
    const copies = Array.from(workload.template.references, ([id, reference]) => {
      const value = this.data[splitId(id).name] ?? '';
      const copy = copyOf(
        originOf(id, reference),
        { metadata: { name: '' }, data: { value } },
        { key: KEY, setUID: 'set' },
      );
      this.data[copy.copy ?? ''] = value;
      return copy;
    });
    const input = {
      set,
      workload,
      content: { id: this.#store(copies, true), copies },
      history,
      pin: set.spec.targetRevisionName,
      exists: () => true,
    };
    const desired = desiredCopies(input);
    const adoption = {
      history,
      lost: this.lost,
      skippedSecrets: [],
      jointSecrets: jointSecrets(input),
      laggingSecrets: (id: string) => laggingSecrets(copies, history.get(id) ?? [], input),
    };
    this.#carryOut(
      planRollout({
        set,
        update: { id: this.#store(desired.copies, false) },
        hold: desired.hold,
        currentIsLost: this.lost.has(set.status?.currentRevision ?? ''),
        history: [...history.keys()],
        workloads: [workload],
        adoption,
        pods: this.workload.pods.map(({ object }) => managedPodOf(trimPod(object), 'web', KEY)),
        live: true,
        node: (name) => this.#node(name),
        disruptionBudgets: [],
        canRecreateContainers: false,
        refusals: new Map(),
        queryResults: new Map(this.outage ? [] : this.#queries.map(({ key }) => [key, { kind: 'agreed' }])),
        now,
      }),
    );
  }

  #carryOut({ status, writes, evictions, gateOpenings, workloadPatches, queries, requeueAt }: RolloutPlan): void {
    const { workload } = this;
    const find = ({ uid }: { uid: string }): AppPod | undefined =>
      workload.pods.find(({ object }) => object.metadata.uid === uid);
    this.writes += Number(JSON.stringify(status) !== JSON.stringify(this.set.status));
    this.writes += writes.length + evictions.length + gateOpenings.length + workloadPatches.length;
    this.set.status = status;
    this.#requeueAt = requeueAt;
    this.#queries = queries;
    for (const { pod, display } of writes)
      Object.assign(find(pod)?.object.metadata.annotations ?? {}, display?.annotations);
    for (const { pod, gates } of gateOpenings) {
      const { object } = find(pod) as AppPod;
      if (gates.scheduling) delete object.spec?.schedulingGates;
      if (gates.readiness) ((object.status ??= {}).conditions ??= []).push({ type: GATE, status: 'True' });
    }
    for (const { pod } of evictions) workload.remove(find(pod));
    for (const { patch } of workloadPatches) {
      const { metadata, spec } = patch as { metadata: PodTemplate['metadata']; spec?: { template: PodTemplate } };
      Object.assign(workload.annotations, metadata?.annotations);
      workload.edit(({ metadata: { annotations = {} } = {} }) => {
        for (const [key, value] of Object.entries(spec?.template.metadata?.annotations ?? {})) {
          if (value) annotations[key] = value;
          else delete annotations[key];
        }
      });
    }
  }
}
