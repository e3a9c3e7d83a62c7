import type { AgentStatus, Target } from '@configmapset/protocol';
import { hasBrokenCheck, hasBrokenHook, qualityOf } from './revisions.ts';

/** How long a hook keeps trying an app that hangs. */
const HOOK_PATIENCE_MS = 4000;

export type AppState = 'stopped' | 'hanging' | 'running';

/** The agent as docs/internals/agent.md describes it: an init container until the first files are there, then the sidecar. */
export class Agent {
  target?: Target;
  published?: string;
  phase: AgentStatus['phase'] = 'Waiting';
  #publishedAt?: number;
  #lastGood?: string;
  #initial = false;
  #rejected = false;
  #error?: string;
  #begunAt = 0;

  /** kubelet has projected the pod's annotation. */
  see(target: Target, now: number): void {
    if (target.id !== this.target?.id) {
      this.phase = 'Updating';
      this.#initial = this.#rejected = false;
      this.#error = undefined;
      this.#begunAt = now;
    }
    this.target = target;
  }

  /** Returns the revision that the app reloads, if it does. */
  step(app: AppState, now: number): string | undefined {
    if (!this.target || this.phase !== 'Updating') return undefined;
    const { revision, effect } = this.target;
    const invalid = qualityOf(revision) === 'invalid';
    if (effect.check && (invalid || hasBrokenCheck(effect))) return this.#fail('check: exit code 1');

    this.#initial = this.published === undefined;
    this.#publish(revision, now);
    if (!this.#initial && effect.type === 'PostHook') {
      if (app === 'stopped' || (app === 'hanging' && now < this.#begunAt + HOOK_PATIENCE_MS)) return undefined;
      if (app === 'hanging' || invalid || hasBrokenHook(effect)) {
        this.#publish(this.#lastGood ?? revision, now);
        this.#rejected = effect.readiness !== 'Serving';
        return this.#fail('postHook.httpGet[0]: rejected');
      }
    }
    this.#lastGood = revision;
    this.phase = 'Applied';
    return app !== 'stopped' && (effect.type === 'PostHook' || effect.type === 'HotUpdate') ? revision : undefined;
  }

  get isReady(): boolean {
    return this.published !== undefined && !this.target?.hold && !this.#rejected;
  }

  status(podUID: string): AgentStatus {
    return {
      podUID,
      target: this.target?.id,
      hold: this.target?.hold ?? false,
      phase: this.phase,
      revision: this.published,
      publishedAt: this.#publishedAt,
      initial: this.#initial,
      verified: false,
      error: this.#error,
    };
  }

  #publish(revision: string, now: number): void {
    if (revision !== this.published) this.#publishedAt = now;
    this.published = revision;
  }

  #fail(error: string): undefined {
    this.phase = 'Failed';
    this.#error = error;
    return undefined;
  }
}
