import { actualEffect, type AgentStatus, type Target } from '@configmapset/protocol';
import { releaseMemorySoon } from './memory.ts';
import { Counters } from './metrics.ts';
import { readTarget } from './mount.ts';
import { statusOf, unreadyReason, type Progress, type StatusInput } from './report.ts';
import type { Settings } from './settings.ts';
import { SharedDirectory } from './share/directory.ts';
import { supplyOf } from './supply.ts';
import { progressOf, Update } from './update/update.ts';

/** Follows the pod's target: runs one update at a time, and knows the status. */
export class Agent {
  readonly counters = new Counters();
  readonly #settings: Settings;
  readonly #share: SharedDirectory;
  readonly #subscribers = new Set<(status: AgentStatus) => void>();
  #target?: Target;
  #targetError?: string;
  #progress: Progress;
  #running?: AbortController;
  #notified = '';

  constructor(settings: Settings) {
    this.#settings = settings;
    this.#share = new SharedDirectory(settings.sharePath, settings.delivery, settings.statePath);
    this.#progress = progressOf(this.#share.state.attempt);
  }

  get status(): AgentStatus {
    return statusOf(this.#statusInput());
  }

  get unready(): string | undefined {
    return unreadyReason(this.#statusInput());
  }

  /** False for as long as kubelet keeps the app from starting, because it has no files yet. */
  get appMayRun(): boolean {
    const { mode } = this.#settings;
    return mode === 'sidecar' || (mode === 'single' && this.#share.state.good !== undefined);
  }

  /** Calls back at each change of status, until the returned function is called. */
  subscribe(subscriber: (status: AgentStatus) => void): () => void {
    this.#subscribers.add(subscriber);
    return () => this.#subscribers.delete(subscriber);
  }

  /** Reads the mounted directory and acts on what is new. A target that cannot be read disturbs nothing. */
  look(): void {
    const read = readTarget(this.#settings.configPath);
    if ('error' in read) {
      this.#targetError = read.error;
    } else {
      const isNew = read.id !== this.#target?.id;
      this.#target = read;
      this.#targetError = undefined;
      if (isNew) this.#progress = { phase: 'Updating' };
      if (isNew || this.#progress.phase === 'Waiting') this.#start(read);
    }
    this.#notify();
  }

  #start(target: Target): void {
    this.#running?.abort();
    this.#running = new AbortController();
    const update = new Update({
      target: { ...target, effect: actualEffect(target) },
      share: this.#share,
      supply: supplyOf(this.#settings),
      appMayRun: this.appMayRun,
      cancel: this.#running.signal,
      counters: this.counters,
      report: (progress) => {
        this.#progress = progress;
        this.#notify();
      },
    });
    // What an update throws is a bug. The agent then crashes, and resumes from the shared directory.
    void update.run().then(releaseMemorySoon);
  }

  #notify(): void {
    const { status } = this;
    const text = JSON.stringify(status);
    if (text === this.#notified) return;
    this.#notified = text;
    for (const subscriber of this.#subscribers) subscriber(status);
  }

  #statusInput(): StatusInput {
    const { attempt } = this.#share.state;
    return {
      podUID: this.#settings.podUID,
      target: this.#target?.id ?? attempt?.target,
      hold: this.#target?.hold ?? false,
      targetError: this.#targetError,
      progress: this.#progress,
      published: this.#share.published,
      attempt,
    };
  }
}
