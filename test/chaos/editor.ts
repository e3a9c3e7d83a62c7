import { isConditionTrue, RETRY_ANNOTATION } from '@configmapset/api';
import { pause, type Resource, WORKLOAD_RESOURCES } from '@configmapset/kube';
import { revisionOf } from '@configmapset/protocol';
import { secret, service } from '../support/manifests.ts';
import type { TestNamespace } from '../support/namespace.ts';
import { isReady } from '../support/pods.ts';
import { verdictOf } from '../support/progress.ts';
import { httpGet } from '../support/requests.ts';
import { configMapSets } from '../support/sets.ts';
import { filesOf, preflightCommand } from './app.ts';
import { retryUntilDone } from './faults/context.ts';
import { type App, type Change, podCount, workloadNames } from './fleet.ts';
import { configMapOf, setOf, workloadsOf } from './manifests.ts';
import { changesFor } from './schedule.ts';
import type { Content, Edit, Trace } from './trace.ts';

export interface EditorContext {
  ns: TestNamespace;
  trace: Trace;
  log: (message: string) => void;
}

/** Plays the team that owns one app. */
export class Editor {
  readonly app: App;
  /** A fault had failed its last revision, which it then tried again. */
  hasRetried = false;
  readonly #context: EditorContext;
  #serial = 0;
  #version = '';
  #token = '';

  constructor(app: App, context: EditorContext) {
    this.app = app;
    this.#context = context;
  }

  get content(): Content {
    return `${this.#version}/${this.#token}`;
  }

  async install(): Promise<void> {
    const { app } = this;
    const { ns } = this.#context;
    await this.edit({ ...app.changes[0], touches: app.secret && 'both', isJoint: false });
    await retryUntilDone(() => ns.applyAll(service(app.name), ...workloadsOf(app, ns.name)));
    await retryUntilDone(() => this.checkAtRest());
    const effectPolicy = { preflight: { command: preflightCommand } };
    if (app.preflight) await ns.patch(configMapSets, app.name, { spec: { effectPolicy } });
  }

  /** Many changes come before the one before them has finished. */
  async keepEditing(seed: number, signal: AbortSignal): Promise<void> {
    for (const { change, pauseMs, lifts } of changesFor(this.app, seed)) {
      if (signal.aborted) return;
      const edit = await this.edit(change);
      await pause(pauseMs, signal);
      if (!lifts) continue;
      edit.liftedAt = this.#context.trace.now();
      await this.#store({ ...change, limit: undefined });
      await pause(pauseMs / 2, signal);
    }
  }

  async edit(change: Change = this.app.changes[0]): Promise<Edit> {
    const { trace, log } = this.#context;
    const { name, mode } = this.app;
    this.#serial++;
    if (change.touches !== 'secret') this.#version = `${change.quality}-${name}-${this.#serial}`;
    if (change.touches) this.#token = `s${this.#serial}`;
    const edit = { at: trace.now(), app: name, content: this.content, limit: change.limit };
    trace.edits.push(edit);
    if (mode === 'set') trace.revisions[revisionOf(filesOf(this.#version))] = this.content;
    await this.#store(change);
    log(`applied ${this.content} ${JSON.stringify(change)}`);
    return edit;
  }

  async resetReplicas(): Promise<void> {
    const { name, kind, replicas } = this.app;
    if (kind === 'DaemonSet') return;
    await this.#context.trace.disturb({ kind: 'scaling', app: name }, () =>
      retryUntilDone(() => this.#patchWorkloads({ replicas })),
    );
  }

  /** Throws unless each pod serves the last content, and the set says so. */
  async checkAtRest(): Promise<void> {
    const { name, mode } = this.app;
    const { ns } = this.#context;
    const set = mode === 'plain' ? undefined : await ns.get(configMapSets, name);
    const pods = await ns.pods(`app=${name}`);
    const answers = await Promise.all(
      pods.map(async (pod) => (isReady(pod) ? (await httpGet(pod)).trim() : 'unready')),
    );
    const isServed = pods.length === podCount(this.app) && answers.every((answer) => answer === this.content);
    if (isServed && (!set || isConditionTrue(set.status, 'Ready'))) return;
    throw new Error(`${name} serves ${answers.join(', ')}, and should ${this.content}. ${set ? verdictOf(set) : ''}`);
  }

  /** A fault that strikes the canary counts against the revision, by design. Once they have stopped, none may. */
  async retryIfFailed(): Promise<void> {
    const { ns, trace, log } = this.#context;
    const { name, mode } = this.app;
    if (mode === 'plain' || this.hasRetried) return;
    const set = await ns.get(configMapSets, name);
    const { rollout, updateRevision = '' } = set.status ?? {};
    if (!rollout?.failure || trace.revisions[updateRevision] !== this.content) return;
    await ns.patch(configMapSets, name, { metadata: { annotations: { [RETRY_ANNOTATION]: 'calm' } } });
    log(`retried ${this.content} after ${verdictOf(set)}`);
    this.hasRetried = true;
  }

  /** In Helm's order. */
  #store(change: Change): Promise<unknown> {
    const { app } = this;
    const { ns } = this.#context;
    return retryUntilDone(async () => {
      if (app.mode === 'set') return ns.apply(setOf(app, this.#version, change));
      if (app.secret) await ns.apply(secret(app.name, { token: this.#token }));
      await ns.apply(configMapOf(app, this.#version));
      const template = { metadata: { annotations: { checksum: this.content } } };
      return change.isJoint ? this.#patchWorkloads({ template }) : true;
    });
  }

  #patchWorkloads(spec: object): Promise<unknown> {
    const resource: Resource = WORKLOAD_RESOURCES[this.app.kind];
    return Promise.all(workloadNames(this.app).map((name) => this.#context.ns.patch(resource, name, { spec })));
  }
}
