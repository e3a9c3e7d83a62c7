import { defaultSidecarName } from '@configmapset/api';
import { pause, resources } from '@configmapset/kube';
import { deploy, eventually } from '../cluster/index.ts';
import { installLastRelease } from '../cluster/last-release.ts';
import { webhookAnswers } from '../support/installation.ts';
import { exec } from '../support/pods.ts';
import { httpGet } from '../support/requests.ts';
import { Editor, type EditorContext } from './editor.ts';
import { type FaultContext, MISSED, retryUntilDone } from './faults/context.ts';
import type { Fault } from './faults/index.ts';
import { checkStorage } from './faults/storage.ts';
import { fleet } from './fleet.ts';
import { Observer } from './observer.ts';
import { faultsFor } from './schedule.ts';
import { Trace, type TraceData } from './trace.ts';
import { sendTraffic } from './traffic.ts';

const CONVERGENCE_MS = 300_000;
const MAX_RUN_MS = 4 * 3_600_000;
const TOKEN_PATH = '/var/run/secrets/kubernetes.io/serviceaccount';

export interface Options extends Pick<FaultContext, 'client' | 'ns' | 'signal'> {
  seed: number;
  kinds: readonly Fault[];
  count: number;
  /** Begin on the last release, and upgrade the chart in the middle of its rollouts. */
  upgrades?: boolean;
  /** The edits go on until this has ended too. */
  meanwhile?: (signal: AbortSignal) => Promise<unknown>;
  log: (message: string) => void;
}

export interface Outcome {
  seed: number;
  trace: TraceData;
  /** Faults that could not be carried out or were not recovered from, and apps that did not converge. */
  failures: string[];
  /** The name of each fault that was carried out. */
  struck: string[];
  seconds: { faults: number; convergence: number };
  /** How many last revisions a fault had failed, which were then tried again. */
  retries: number;
}

/** Rolls changes through the fleet while faults are injected, and then waits for the last to reach every pod. */
export class ChaosRun {
  readonly #options: Options;
  readonly #context: FaultContext & EditorContext;
  readonly #editors: Editor[];
  readonly #failures: string[] = [];
  readonly #struck: string[] = [];
  readonly #blinded = new AbortController();

  constructor(options: Options) {
    const trace = new Trace();
    const log = (message: string): void => options.log(`${(trace.now() / 1000).toFixed(1)} ${message}`);
    const signal = AbortSignal.any([options.signal, this.#blinded.signal, AbortSignal.timeout(MAX_RUN_MS)]);
    this.#options = options;
    this.#context = { ...options, trace, log, signal };
    this.#editors = fleet.map((app) => new Editor(app, this.#context));
  }

  async play(): Promise<Outcome> {
    const { client, ns, trace, signal } = this.#context;
    const observer = new Observer(client, ns.name, trace, (error) => this.#blinded.abort(error));
    const over = new AbortController();
    const addresses = new Map<string, string>();
    const traffic = sendTraffic(addresses, trace, AbortSignal.any([over.signal, signal]));
    try {
      await this.#install(addresses);
      const startedAt = trace.now();
      await this.#rage();
      const calmAt = trace.now();
      await this.#converge();
      signal.throwIfAborted();
      return {
        seed: this.#options.seed,
        trace,
        failures: this.#failures,
        struck: this.#struck,
        seconds: { faults: (calmAt - startedAt) / 1000, convergence: (trace.now() - calmAt) / 1000 },
        retries: this.#editors.filter(({ hasRetried }) => hasRetried).length,
      };
    } finally {
      over.abort();
      await traffic.finally(() => observer.stop());
    }
  }

  /** @param addresses gets each app's Service once that answers */
  async #install(addresses: Map<string, string>): Promise<void> {
    const { ns, trace, log } = this.#context;
    const install = async (editor: Editor): Promise<void> => {
      await editor.install();
      const service = await ns.get(resources.services, editor.app.name);
      await retryUntilDone(() => httpGet(service));
      addresses.set(editor.app.name, service.spec?.clusterIP ?? '');
    };
    const released = this.#options.upgrades ? this.#editors.filter(({ app }) => app.mode === 'set') : [];
    if (released.length > 0) {
      await installLastRelease();
      await webhookAnswers();
      await Promise.all(released.map(install));
      await Promise.all(released.map((editor) => editor.edit()));
      log('upgrading the chart from the last release');
      // The old replicas know nothing of adoption, and answer until they have drained.
      await trace.disturb({ kind: 'webhook' }, () => deploy());
      this.#struck.push('upgrade the chart from the last release');
    }
    await Promise.all(this.#editors.filter((editor) => !released.includes(editor)).map(install));
  }

  /** Each app's last change is good, and is made while the last faults are still at work. */
  async #rage(): Promise<void> {
    const { signal } = this.#context;
    const { seed, kinds, count, meanwhile } = this.#options;
    const lastFault = new AbortController();
    const editing = this.#editors.map(async (editor) => {
      try {
        await editor.keepEditing(seed, AbortSignal.any([signal, lastFault.signal]));
        if (!signal.aborted) await editor.edit();
      } catch (error) {
        this.#fail(`a change of ${editor.app.name} was not admitted`, error);
      }
    });
    const lanes = new Map<string, Promise<void>>();
    try {
      for (const { fault, roll, pauseMs } of faultsFor(kinds, count, seed)) {
        await pause(pauseMs, signal);
        const before = lanes.get(fault.lane) ?? Promise.resolve();
        lanes.set(
          fault.lane,
          before.then(() => this.#strike(fault, roll)),
        );
      }
      await meanwhile?.(signal);
    } finally {
      lastFault.abort();
      await Promise.all([...editing, ...lanes.values()]);
    }
    signal.throwIfAborted();
  }

  async #strike({ name, inject }: Fault, roll: number): Promise<void> {
    const { signal, log } = this.#context;
    if (signal.aborted) return;
    log(`fault: ${name}`);
    try {
      if ((await inject(this.#context, roll)) !== MISSED) this.#struck.push(name);
    } catch (error) {
      this.#fail(name, error);
    }
  }

  async #converge(): Promise<void> {
    const { ns, signal } = this.#context;
    const converge = async (editor: Editor): Promise<void> => {
      const check = (): Promise<void> => editor.retryIfFailed().then(() => editor.checkAtRest());
      await editor.resetReplicas();
      await eventually(check, { timeoutMs: CONVERGENCE_MS, signal }).catch((error: unknown) =>
        this.#fail('always fixable', error),
      );
    };
    await Promise.all(this.#editors.map(converge));
    await retryUntilDone(() => checkStorage(ns)).catch((error: unknown) => this.#fail('storage', error));
    if (this.#failures.length > 0) return;

    for (const { name } of fleet.filter(({ mode }) => mode !== 'plain' && mode !== 'rollout')) {
      const look = async (): Promise<string> => {
        const [pod] = await ns.pods(`app=${name}`);
        return pod ? exec(pod, ['ls', '-A', TOKEN_PATH], defaultSidecarName(name)) : 'no pod';
      };
      const found = await retryUntilDone(look);
      if (found) this.#fail('no credentials', new Error(`an agent of ${name} can see ${found}`));
    }
  }

  #fail(what: string, error: unknown): void {
    const message = `${what}: ${(error as Error).message}`;
    this.#failures.push(message);
    this.#context.log(`FAILED ${message}`);
  }
}
