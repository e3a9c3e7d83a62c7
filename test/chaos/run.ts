import { defaultSidecarName, RETRY_ANNOTATION } from '@configmapset/api';
import { pause, resources } from '@configmapset/kube';
import { eventually } from '../cluster/index.ts';
import { service } from '../support/manifests.ts';
import { exec } from '../support/pods.ts';
import { httpGet } from '../support/requests.ts';
import { conditionOf, configMapSets } from '../support/sets.ts';
import { APP, appDeployment, type Change, setOf, type Version, versionOf } from './app.ts';
import { findLeader } from './faults/controller.ts';
import { retryUntilDone, type FaultContext } from './faults/context.ts';
import { checkStorage } from './faults/storage.ts';
import { Observer } from './observer.ts';
import { Referee } from './referee.ts';
import { changesFor, faultsFor, type Size } from './schedule.ts';

const CONVERGENCE_MS = 180_000;
const MAX_SECONDS = 3 * 3600;
const TOKEN_PATH = '/var/run/secrets/kubernetes.io/serviceaccount';

export interface Options extends Size, Pick<FaultContext, 'client' | 'ns' | 'signal'> {
  log: (message: string) => void;
}

export interface Outcome {
  /** Broken promises, and faults that could not be carried out or were not recovered from. */
  failures: string[];
  /** The name of each fault that was carried out. */
  struck: string[];
  versions: Version[];
  maxUnavailable: number;
  seconds: { faults: number; convergence: number };
  /** How often a fault had failed the last revision, which was then tried again. */
  retries: number;
  seen: Referee['figures'] & Observer['figures'];
  traffic: { sent: number; failed: number };
}

/** Rolls changes through the pods while faults are injected, and then waits for the last change to reach every pod. */
export class ChaosRun {
  readonly #options: Options;
  readonly #maxUnavailable: number;
  readonly #context: FaultContext;
  readonly #versions: Version[] = [];
  readonly #failures: string[] = [];
  readonly #struck: string[] = [];
  #retries = 0;

  constructor(options: Options) {
    this.#options = options;
    this.#maxUnavailable = Math.max(2, Math.round(options.pods * 0.15));
    this.#context = { ...options, referee: new Referee(this.#maxUnavailable) };
  }

  async play(): Promise<Outcome> {
    const { client, ns, pods, referee } = this.#context;
    await this.#apply({ quality: 'good', effect: 'PostHook', partition: 0 });
    const observer = new Observer(client, ns.name, referee);
    try {
      await ns.apply(appDeployment(pods));
      await ns.readySet(APP, pods);
      const bounds = { intervalMs: 50, maxSeconds: MAX_SECONDS, maxRequests: MAX_SECONDS * 20 };
      const traffic = await ns.steadyRequests(await ns.apply(service(APP)), bounds);

      const startedAt = performance.now();
      const last = await this.#rage();
      const calmAt = performance.now();
      await this.#converge(last).catch((error: Error) => this.#fail(`convergence: ${error.message}`));
      const seconds = { faults: (calmAt - startedAt) / 1000, convergence: (performance.now() - calmAt) / 1000 };

      const { sent, failures } = await traffic.stop();
      referee.conclude();
      return {
        failures: [...referee.breaches, ...this.#failures],
        struck: this.#struck,
        versions: this.#versions,
        maxUnavailable: this.#maxUnavailable,
        seconds,
        retries: this.#retries,
        seen: { ...referee.figures, ...observer.figures },
        traffic: { sent, failed: failures.length },
      };
    } finally {
      await observer.stop();
    }
  }

  /** Returns the last version, which is good and is applied while the last faults are still at work. */
  async #rage(): Promise<Version> {
    const { signal, referee } = this.#context;
    const { log } = this.#options;
    const lastFault = new AbortController();
    const changing = this.#keepChanging(AbortSignal.any([signal, lastFault.signal]));
    const lanes = new Map<string, Promise<void>>();
    let breaches = 0;
    for (const [index, { fault, roll, pauseMs }] of faultsFor(this.#options).entries()) {
      await pause(pauseMs, signal);
      const strike = async (): Promise<void> => {
        if (signal.aborted) return;
        log(`fault ${index + 1}: ${fault.name}`);
        await fault.inject(this.#context, roll).then(
          () => this.#struck.push(fault.name),
          (error: Error) => this.#fail(`fault ${index + 1} (${fault.name}): ${error.message}`),
        );
      };
      lanes.set(fault.lane, (lanes.get(fault.lane) ?? Promise.resolve()).then(strike));
      for (const breach of [...referee.breaches].slice(breaches)) log(`BROKEN ${breach}`);
      breaches = referee.breaches.size;
    }
    lastFault.abort();
    try {
      await changing;
      signal.throwIfAborted();
      return await this.#apply({ quality: 'good', effect: 'ReStart', partition: 0 });
    } finally {
      await Promise.all(lanes.values());
    }
  }

  async #keepChanging(signal: AbortSignal): Promise<void> {
    try {
      for (const { change, lifts, pauseMs } of changesFor(this.#options)) {
        if (signal.aborted) return;
        const version = await this.#apply(change);
        await pause(pauseMs, signal);
        if (!lifts) continue;
        await this.#store({ ...version, partition: 0 });
        await pause(pauseMs / 2, signal);
      }
    } catch (error) {
      this.#fail(`a change was not admitted: ${(error as Error).message}`);
    }
  }

  async #apply(change: Change): Promise<Version> {
    const version = versionOf(change, this.#versions.length);
    this.#versions.push(version);
    await this.#store(version);
    return version;
  }

  async #store(version: Version): Promise<void> {
    const { ns, referee } = this.#context;
    referee.expect(version);
    await retryUntilDone(() => ns.apply(setOf(version, this.#maxUnavailable)));
    this.#options.log(`applied ${version.name}: ${version.effect}, partition ${version.partition}`);
  }

  async #converge(last: Version): Promise<void> {
    const { client, ns, pods, signal } = this.#context;
    await retryUntilDone(() => ns.patch(resources.deployments, APP, { spec: { replicas: pods } }));
    const finalPods = await eventually(
      async () => {
        const set = await ns.get(configMapSets, APP);
        const { reason, message, status } = conditionOf(set, 'Ready') ?? {};
        const { updateRevision, rollingState, currentRevision } = set.status ?? {};
        // A fault that strikes the canary counts against the revision, by design. Once they have stopped, none may.
        if (updateRevision === last.revision && rollingState === 'rolloutFailed' && this.#retries === 0) {
          await ns.patch(configMapSets, APP, { metadata: { annotations: { [RETRY_ANNOTATION]: 'calm' } } });
          this.#options.log(`retried ${last.name} after ${reason}: ${message}`);
          this.#retries++;
        }
        if (status !== 'True' || currentRevision !== last.revision) throw new Error(`${reason}: ${message}`);
        return ns.readyPods(pods, undefined, { timeoutMs: 0 });
      },
      { timeoutMs: CONVERGENCE_MS, intervalMs: 250, signal },
    );
    for (const pod of finalPods) {
      const answer = await httpGet(pod);
      if (answer !== last.name) throw new Error(`${pod.metadata.name} answers ${answer}, and not ${last.name}`);
    }
    await retryUntilDone(() => checkStorage(ns));
    await findLeader(client);

    for (const pod of finalPods.slice(0, 1)) {
      const found = await retryUntilDone(() => exec(pod, ['ls', '-A', TOKEN_PATH], defaultSidecarName(APP)));
      if (found) this.#fail(`no credentials: the agent of ${pod.metadata.name} can see ${found}`);
    }
  }

  #fail(message: string): void {
    this.#failures.push(message);
    this.#options.log(`FAILED ${message}`);
  }
}
