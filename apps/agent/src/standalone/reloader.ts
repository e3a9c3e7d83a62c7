import type { Logger } from 'pino';
import { isSystemError } from '../system-error.ts';
import { describeCommand, runCommand } from '../hooks/command.ts';
import { deliver, type Hook } from '../hooks/deliver.ts';
import { callHttp, describeHttp } from '../hooks/http.ts';
import { asSetback, type Setback } from '../hooks/setback.ts';
import { describeSignal, sendSignal } from '../hooks/signal.ts';
import { releaseMemorySoon } from '../memory.ts';
import { Tally } from '../metrics.ts';
import { fingerprint } from './fingerprint.ts';
import type { Flags } from './flags.ts';

/** Tells the app once of each change in the content of its volumes. */
export class Reloader {
  readonly tally = new Tally();
  readonly #flags: Flags;
  readonly #log: Logger;
  #seen: string;
  #running?: AbortController;
  #readFault?: string;
  #reloadFault?: string;

  /** The app reads the first files itself. Throws the system's error where they cannot be read. */
  constructor(flags: Flags, log: Logger) {
    this.#flags = flags;
    this.#log = log;
    this.#seen = this.#fingerprint();
  }

  get unready(): string | undefined {
    return this.#readFault ?? this.#reloadFault;
  }

  look(): void {
    let found: string;
    try {
      found = this.#fingerprint();
      this.#readFault = undefined;
    } catch (error) {
      if (!isSystemError(error)) throw error;
      if (!this.#readFault) this.#log.warn({ error: error.message }, 'cannot read the volumes');
      this.#readFault = `cannot read the volumes: ${error.message}`;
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
    const onSetback = (setback: Setback): void => {
      const { kind, message } = setback;
      this.tally.countSetback(setback);
      if (kind === 'absent' && performance.now() > deadline) this.#reloadFault = message;
      if (message !== logged) this.#log.warn({ error: message }, 'a try did not succeed');
      logged = message;
    };

    this.#log.info('the files have changed');
    try {
      await deliver(hooksOf(this.#flags), { timeoutSeconds, failureThreshold: tries, cancel, onSetback });
      this.#reloadFault = undefined;
      this.tally.updates.applied += 1;
      this.#log.info('the app was told');
    } catch (error) {
      if (cancel.aborted) return;
      this.#reloadFault = asSetback(error).message;
      this.tally.updates.failed += 1;
      this.#log.error({ error: this.#reloadFault }, 'gave up until the files change again');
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
