import type { Command, Files, Target } from '@configmapset/protocol';
import { isSystemError } from '../system-error.ts';
import { describeCommand, runCommand } from '../hooks/command.ts';
import { deliver } from '../hooks/deliver.ts';
import { asSetback, named, type Setback } from '../hooks/setback.ts';
import { backOff, within } from '../hooks/timing.ts';
import { releaseMemoryNow, releaseMemorySoon } from '../memory.ts';
import type { Tally } from '../metrics.ts';
import { readMountedBundle, type Content, type Unreadable } from '../mount.ts';
import type { Progress } from '../report.ts';
import type { SharedDirectory } from '../share/directory.ts';
import type { Announcing, Attempt, Baseline, Failure } from '../share/state.ts';
import { postHooks } from './post-hooks.ts';
import { Proof } from './proof.ts';

export interface Assignment {
  target: Target;
  share: SharedDirectory;
  configPath: string;
  /** False in an init container, where there is no app to tell or to ask. */
  appMayRun: boolean;
  /** After this aborts, the update neither writes nor reports. */
  cancel: AbortSignal;
  tally: Tally;
  report: (progress: Progress) => void;
}

export function progressOf(attempt: Attempt | undefined): Progress {
  if (attempt?.step === 'Failed') return { phase: 'Failed', error: attempt.error };
  return { phase: attempt?.step === 'Applied' ? 'Applied' : 'Waiting' };
}

/** Takes the shared directory and the app to one target. Each step is on record first, so any run can resume it. */
export class Update {
  readonly #assignment: Assignment;
  readonly #proof: Proof;
  #overdue = false;
  #diskError?: string;

  constructor(assignment: Assignment) {
    this.#assignment = assignment;
    this.#proof = new Proof(assignment.target, assignment.cancel);
  }

  /** Ends when the target is applied, has failed or is cancelled, or when its bundle cannot be read. */
  async run(): Promise<void> {
    const { cancel, share } = this.#assignment;
    const pause = backOff(250, 5000);
    while (!cancel.aborted) {
      try {
        if (this.#diskError) await pause(cancel);
        share.tidy();
        return await this.#resume();
      } catch (error) {
        if (cancel.aborted) return;
        if (!isSystemError(error)) throw error;
        const cause =
          error.code === 'ENOSPC' || error.code === 'EDQUOT' ? 'the disk is full' : `${error.syscall} failed`;
        this.#diskError = `cannot write to ${share.path('')}: ${cause} (${error.code})`;
        this.#report({ phase: 'Updating', error: this.#diskError });
        releaseMemorySoon();
      }
    }
  }

  async #resume(): Promise<void> {
    const { target, share } = this.#assignment;
    const attempt = share.state.attempt?.target === target.id ? share.state.attempt : undefined;
    const inPlace = share.published?.revision === target.revision;
    if (attempt?.step === 'Failed' && share.published) return this.#finish();
    if (attempt?.step === 'Failed' || attempt?.step === 'Restoring') return this.#restore(attempt);
    if (attempt?.step === 'Applied' && inPlace) return this.#finish();
    if (attempt?.step === 'Announcing' && inPlace) return this.#announce(attempt);

    const content = inPlace ? undefined : this.#load(target.revision);
    if (content && 'fault' in content) return this.#report({ phase: 'Waiting', error: content.fault });
    return this.#publish(content).then(
      (published) => this.#announce(published),
      (error: unknown) => this.#fail(asSetback(error), true),
    );
  }

  /**
   * There is no `content` where the target's files are in place already.
   * @throws {Setback} from the check
   */
  async #publish(content: Content | undefined): Promise<Announcing> {
    const { target, share, appMayRun } = this.#assignment;
    const { id, revision, effect } = target;
    this.#report({ phase: 'Updating', error: this.#diskError });

    if (effect.check) await this.#check(effect.check, content?.files ?? share.files());
    const baseline = appMayRun ? await this.#baseline(!content) : {};
    this.#assignment.cancel.throwIfAborted();

    const attempt: Announcing = { step: 'Announcing', target: id, revision, since: Date.now(), ...baseline };
    if (content) this.#swapIn(content, attempt);
    else share.record({ attempt });
    return attempt;
  }

  async #baseline(inPlace: boolean): Promise<Baseline> {
    const { target, share } = this.#assignment;
    const { attempt: earlier, good } = share.state;
    // With these files in place for a cancelled target, the app may have reloaded already.
    if (inPlace && earlier?.step === 'Announcing' && earlier.revision === target.revision) {
      return this.#proof.inheritBaseline(earlier);
    }
    // A rollback does not wait a second time for an app that the bad files may have hung.
    return this.#proof.takeBaseline(good === target.revision ? 1 : 2);
  }

  #load(revision: string): Content | Unreadable {
    releaseMemoryNow();
    const kept = this.#assignment.share.kept(revision);
    return 'fault' in kept ? readMountedBundle(this.#assignment.configPath, revision) : kept;
  }

  /** The check gets a copy of its own, so that nothing it writes is ever published. */
  async #check(check: Command, files: Files): Promise<void> {
    const { target, share, cancel } = this.#assignment;
    const { directory } = share.stage(target.revision, files);
    const cwd = share.path(directory);
    const env = { CMS_STAGED_PATH: cwd, CMS_REVISION: target.revision };
    try {
      await within(target.effect.timeoutSeconds, cancel, (limit) =>
        named(`check (${describeCommand(check)})`, () => runCommand(check, limit, { cwd, env })),
      );
    } finally {
      if (!cancel.aborted) share.remove(directory);
    }
  }

  #swapIn(content: Content, attempt: Attempt): void {
    const { share } = this.#assignment;
    try {
      const staged = share.stage(content.bundle.revision, content.files);
      share.keep(content);
      share.record({ attempt });
      share.removeSuccessMarkers();
      share.swap(staged);
    } catch (error) {
      // Half a revision must not keep a full disk full.
      share.tidy();
      throw error;
    }
    releaseMemorySoon();
  }

  async #announce(attempt: Announcing): Promise<void> {
    const { target, share, appMayRun, tally } = this.#assignment;
    share.removeSuccessMarkers();
    let verified: boolean;
    try {
      verified = appMayRun && (await this.#convince(attempt));
    } catch (error) {
      return this.#fail(asSetback(error), target.effect.readiness === 'Serving');
    }
    share.record({
      good: target.revision,
      told: share.published?.directory,
      attempt: { step: 'Applied', target: target.id, initial: !appMayRun, verified },
    });
    tally.updates.applied += 1;
    this.#finish();
  }

  /** Runs the hooks and `verify`, and returns whether the reload is proved. */
  async #convince(attempt: Announcing): Promise<boolean> {
    const { target, share, cancel, tally } = this.#assignment;
    const { postHook, timeoutSeconds, failureThreshold } = target.effect;
    const isLate = (): boolean => Date.now() - attempt.since > timeoutSeconds * failureThreshold * 1000;
    let baseline: Baseline = attempt;
    const onSetback = (setback: Setback): void => {
      if (setback.kind === 'absent') {
        this.#overdue ||= isLate();
        // An app that starts now reads the new files, and counts its reloads from nothing.
        if (target.effect.verify?.changed && !baseline.appWasAbsent) {
          baseline = { baseline: undefined, baselineRequest: undefined, appWasAbsent: true };
          share.record({ attempt: { ...attempt, ...baseline } });
        }
      }
      tally.countSetback(setback);
      this.#report({ phase: 'Updating', error: this.#describe(setback) });
    };

    this.#overdue ||= isLate();
    this.#report({ phase: 'Updating' });
    const hooks = postHooks(postHook, target.revision, this.#proof.workers);
    await deliver(hooks, { timeoutSeconds, failureThreshold, cancel, onSetback });
    this.#report({ phase: 'Updating' });
    const familiar = share.state.good === target.revision;
    return this.#proof.establish({ baseline: () => baseline, familiar, onAbsence: onSetback });
  }

  #fail(setback: Setback, staysReady: boolean): Promise<void> {
    const { target, share, tally } = this.#assignment;
    const attempt: Failure = { step: 'Restoring', target: target.id, error: this.#describe(setback), staysReady };
    share.record({ attempt });
    tally.updates.failed += 1;
    return this.#restore(attempt);
  }

  async #restore(failure: Failure): Promise<void> {
    const { share, appMayRun } = this.#assignment;
    const { good } = share.state;
    let trouble: string | undefined;
    if (good && share.published?.revision !== good) trouble = this.#putBack(good, failure);
    if (good && !trouble && appMayRun && share.state.told !== share.published?.directory) {
      this.#report({ phase: 'Updating', error: failure.error });
      trouble = await this.#tellAgain(good);
    }
    share.record({
      ...(good && !trouble && { told: share.published?.directory }),
      attempt: { ...failure, step: 'Failed', error: trouble ? `${failure.error}; ${trouble}` : failure.error },
    });
    this.#finish();
  }

  /** Returns what went wrong, if anything did. */
  #putBack(revision: string, failure: Failure): string | undefined {
    const content = this.#load(revision);
    if ('fault' in content) return `the previous files are lost: ${content.fault}`;
    this.#swapIn(content, failure);
    return undefined;
  }

  /** Returns what went wrong, if anything did. It gets one time-out in all, since the failure waits to be reported. */
  async #tellAgain(revision: string): Promise<string | undefined> {
    const { postHook, timeoutSeconds, failureThreshold } = this.#assignment.target.effect;
    const onSetback = (setback: Setback): void => {
      if (setback.kind === 'absent') throw setback;
    };
    try {
      await within(timeoutSeconds, this.#assignment.cancel, (cancel) =>
        deliver(postHooks(postHook, revision), { timeoutSeconds, failureThreshold, cancel, onSetback }),
      );
      return undefined;
    } catch (error) {
      // An app that is not there reads the previous files when it starts.
      return asSetback(error).kind === 'absent'
        ? undefined
        : 'the previous files are back, but the hooks failed for them too';
    }
  }

  #finish(): void {
    const { target, share } = this.#assignment;
    if (share.state.attempt?.step === 'Applied') share.markSuccess(target.revision, target.id);
    share.tidy();
    this.#overdue = false;
    this.#report(progressOf(share.state.attempt));
  }

  #describe({ message, output }: Setback): string {
    const path = output?.length ? this.#assignment.share.saveOutput(output) : undefined;
    return path ? `${message}; its output is in ${path} in the agent's container` : message;
  }

  #report(progress: Progress): void {
    if (!this.#assignment.cancel.aborted) this.#assignment.report({ ...progress, overdue: this.#overdue });
  }
}
