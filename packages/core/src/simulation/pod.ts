import { podKeys } from '@configmapset/api';
import type { Pod } from '@configmapset/kube';
import { decodeTarget, type Target } from '@configmapset/protocol';
import { Agent } from './agent.ts';
import { App, wholeSeconds } from './app.ts';
import type { Random } from './random.ts';
import { APP, SET } from './workload.ts';

const KEYS = podKeys(SET);
/** The agent's probe must fail twice, a second apart. */
const PROBE_MS = 1000;
/** How long a node is silent before it and its pods are marked NotReady. */
const NODE_GRACE_MS = 3000;
/** The chance that kubelet gets round to a thing in one step. It never puts one off twice. */
const PROMPTNESS = 0.75;

/** One pod on a node of its own: what really goes on in it, and the object that the API server has of it. */
export class SimulatedPod {
  readonly agent = new Agent();
  readonly app = new App();
  /** The ids of the targets that have truly taken effect. */
  readonly achieved = new Set<string>();
  readonly uid: string;
  readonly zone: string;
  /** Never changed in place, since caches hold earlier versions. */
  object: Pod;
  /** What the object's annotation says, which the agent may not have seen yet. */
  target?: Target;
  /** What the object's Ready condition says. */
  reportedReady = false;
  /** What the node's Ready condition says. */
  nodeReady = true;
  unschedulableUntil = 0;
  nodeDeath = { from: 0, until: 0 };
  restartRequested = false;

  readonly #imageID: string;
  readonly #onChange: () => void;
  #image?: string;
  #agentReadyAt = -Infinity;
  #readyChangedAt: number;
  #reported = '';
  #isLate = false;

  constructor(object: Pod, imageID: string, now: number, onChange: () => void) {
    this.object = object;
    this.uid = object.metadata.uid ?? '';
    this.zone = object.metadata.labels?.zone ?? '';
    this.target = targetOf(object);
    this.#imageID = imageID;
    this.#image = object.spec?.containers[0]?.image;
    this.#readyChangedAt = now;
    this.#onChange = onChange;
  }

  update(object: Pod): void {
    const { metadata } = this.object;
    if (object.metadata.annotations?.[KEYS.target] !== metadata.annotations?.[KEYS.target])
      this.target = targetOf(object);
    const resourceVersion = String(Number(metadata.resourceVersion) + 1);
    this.object = { ...object, metadata: { ...object.metadata, resourceVersion } };
    this.#onChange();
  }

  /** It has a node, and that is alive. */
  runs(now: number): boolean {
    return this.object.spec?.nodeName !== undefined && now >= this.nodeDeath.until;
  }

  serves(now: number): boolean {
    return this.runs(now) && this.agent.isReady && this.app.isReady(now);
  }

  step(now: number, random: Random): void {
    const { spec } = this.object;
    if (spec && !spec.nodeName) {
      if (now >= this.unschedulableUntil) this.update({ ...this.object, spec: { ...spec, nodeName: this.uid } });
      return;
    }
    if (now < this.nodeDeath.until) {
      if (!this.nodeReady || now < this.nodeDeath.from + NODE_GRACE_MS) return;
      this.nodeReady = false;
      this.#reported = '';
      return this.update({ ...this.object, status: { ...this.object.status, conditions: this.#ready(false, now) } });
    }

    // kubelet's work, the agent's and the app's take turns, so that no two of them have the same time.
    const isPrompt = this.#isLate || random.chance(PROMPTNESS);
    this.#isLate = !isPrompt;
    if (this.agent.published) this.app.step(this.agent.published, now - 2);
    if (isPrompt) this.#sync(now - 1, random);
    this.agent.step(this.app, now - 1);
    this.#noteAchievement();
    if (this.agent.isReady) this.#agentReadyAt = now;
    if (isPrompt) this.#report(now);
  }

  #sync(now: number, random: Random): void {
    if (this.target && this.target !== this.agent.target) this.agent.see(this.target, now);
    const image = this.object.spec?.containers[0]?.image;
    if (image !== this.#image || this.restartRequested) this.app.restart(now + random.between(200, 2500));
    this.#image = image;
    this.restartRequested = false;
  }

  #noteAchievement(): void {
    const { target, phase } = this.agent;
    const { running, loaded } = this.app;
    if (target && phase === 'Applied' && (!running || loaded === target.revision)) this.achieved.add(target.id);
  }

  #report(now: number): void {
    const initialized = this.agent.published !== undefined;
    const agentReady = now <= this.#agentReadyAt + PROBE_MS;
    const appReady = this.app.isReady(now);
    const summary = `${initialized} ${agentReady} ${appReady} ${this.app.version}`;
    if (summary === this.#reported) return;
    this.#reported = summary;
    this.nodeReady = true;

    const [init = '', sidecar = ''] = this.object.spec?.initContainers?.map(({ name }) => name) ?? [];
    const common = { image: '', imageID: '', restartCount: 0 };
    const status: Pod['status'] = {
      phase: initialized ? 'Running' : 'Pending',
      podIP: '192.0.2.1',
      conditions: this.#ready(agentReady && appReady, now),
      initContainerStatuses: [
        { ...common, name: init, ready: initialized, state: initialized ? { terminated: { exitCode: 0 } } : {} },
        { ...common, name: sidecar, ready: agentReady },
      ],
      containerStatuses: [this.app.status(APP, this.#imageID, appReady)],
    };
    this.update({ ...this.object, status });
  }

  #ready(ready: boolean, now: number): NonNullable<Pod['status']>['conditions'] {
    if (ready !== this.reportedReady) this.#readyChangedAt = now;
    this.reportedReady = ready;
    return [
      { type: 'Ready', status: ready ? 'True' : 'False', lastTransitionTime: wholeSeconds(this.#readyChangedAt) },
    ];
  }
}

function targetOf({ metadata }: Pod): Target | undefined {
  const json = metadata.annotations?.[KEYS.target];
  return json ? decodeTarget(json) : undefined;
}
