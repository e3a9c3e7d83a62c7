import type { Logger } from 'pino';
import { isSystemError } from '../system-error.ts';
import { describeCommand, runCommand } from '../hooks/command.ts';
import { runHooks, type Hook } from '../hooks/run-hooks.ts';
import { callHttp, describeHttp } from '../hooks/http.ts';
import { asHookError, type HookError } from '../hooks/hook-error.ts';
import { describeSignal, sendSignal } from '../hooks/signal.ts';
import { releaseMemorySoon } from '../memory.ts';
import { Counters } from '../metrics.ts';
import { fingerprint } from './fingerprint.ts';
import type { Flags } from './flags.ts';

/** Tells the app once of each change in the content of its volumes. */
export class Reloader {
  readonly counters = new Counters();
  readonly #flags: Flags;
  readonly #log: Logger;
  #seen: string;
  #running?: AbortController;
  #readError?: string;
  #reloadError?: string;

  /** The app reads the first files itself. Throws the system's error where they cannot be read. */
  constructor(flags: Flags, log: Logger) {
    this.#flags = flags;
    this.#log = log;
    this.#seen = this.#fingerprint();
  }

  get unready(): string | undefined {
    return this.#readError ?? this.#reloadError;
  }

  look(): void {
    let found: string;
    try {
      found = this.#fingerprint();
      this.#readError = undefined;
    } catch (error) {
      if (!isSystemError(error)) throw error;
      if (!this.#readError) this.#log.warn({ error: error.message }, 'cannot read the volumes');
      this.#readError = `cannot read the volumes: ${error.message}`;
      return;
    }
    if (found === this.#seen) return;
    this.#seen = found;
    this.#running?.abort();
    this.#running = new AbortController();
    void this.#reload(this.#running.signal).then(releaseMemorySoon);
  }

  #fingerprint(): string {
    return this.#flags.directories.map(fingerprint).join();
  }

  async #reload(cancel: AbortSignal): Promise<void> {
    const { timeoutSeconds, tries } = this.#flags;
    const deadline = performance.now() + timeoutSeconds * tries * 1000;
    let logged: string | undefined;
    const onHookError = (hookError: HookError): void => {
      const { kind, message } = hookError;
      this.counters.countHookError(hookError);
      if (kind === 'absent' && performance.now() > deadline) this.#reloadError = message;
      if (message !== logged) this.#log.warn({ error: message }, 'a try did not succeed');
      logged = message;
    };

    this.#log.info('the files have changed');
    try {
      await runHooks(hooksOf(this.#flags), { timeoutSeconds, failureThreshold: tries, cancel, onHookError });
      this.#reloadError = undefined;
      this.counters.updates.applied += 1;
      this.#log.info('the app was told');
    } catch (error) {
      if (cancel.aborted) return;
      this.#reloadError = asHookError(error).message;
      this.counters.updates.failed += 1;
      this.#log.error({ error: this.#reloadError }, 'gave up until the files change again');
    }
  }
}

function hooksOf({ webhooks, statusCode, signal, commands }: Flags): Hook[] {
  const accepts = (status: number): boolean => (statusCode ? status === statusCode : status >= 200 && status < 300);
  return [
    ...webhooks.map((call): Hook => {
      // No certificate names the loopback address, and nobody can get between two containers of a pod.
      const checksCertificate = !['localhost', '127.0.0.1', '[::1]'].includes(call.host ?? '');
      return {
        name: `--webhook-url (${describeHttp(call)})`,
        run: (limit) => callHttp(call, limit, { accepts, checksCertificate }),
      };
    }),
    ...(signal ? [{ name: `--signal (${describeSignal(signal)})`, run: () => sendSignal(signal) }] : []),
    ...commands.map((call): Hook => ({
      name: `--exec (${describeCommand(call)})`,
      run: (limit) => runCommand(call, limit),
    })),
  ];
}
