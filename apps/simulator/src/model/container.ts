import type { ContainerStatus } from '@configmapset/kube';
import { wholeSeconds } from './time.ts';

/** kubelet restarts a container at once after its first exit, and backs off after each further one. */
const BACK_OFF_MS = { restart: 500, first: 10_000, max: 300_000, resetAfter: 600_000 };

/** One container as kubelet runs it: its instances, their exits, and the back-off between them. */
export class Container {
  readonly name: string;
  running = false;
  instances = 0;
  startedAt = 0;
  firstStartedAt?: number;
  /** When the next instance starts, while none runs. */
  startsAt = 0;
  /** The unasked exits since the back-off was last reset. */
  exits = 0;
  #last?: ContainerStatus['state'];
  #beforeLast?: ContainerStatus['state'];

  constructor(name: string) {
    this.name = name;
  }

  /** Changes whenever {@link status} does, but for readiness. */
  get version(): number {
    return this.instances * 2 + Number(this.running);
  }

  start(now: number): void {
    this.running = true;
    this.instances++;
    this.startedAt = now;
    this.firstStartedAt ??= now;
  }

  /** Stops the container, as a new spelling of its image does. That wipes its back-off. */
  restart(now: number, startsAt: number): void {
    if (this.running) this.#terminate(now, 0, 'Completed');
    this.startsAt = startsAt;
    this.exits = 0;
  }

  crash(now: number, reason: 'Error' | 'OOMKilled' = 'Error'): void {
    if (!this.running) return;
    if (now - this.startedAt > BACK_OFF_MS.resetAfter) this.exits = 0;
    this.#terminate(now, reason === 'Error' ? 1 : 137, reason);
    const backOff = Math.min(BACK_OFF_MS.first * 2 ** (this.exits - 1), BACK_OFF_MS.max);
    this.startsAt = now + (this.exits++ === 0 ? BACK_OFF_MS.restart : backOff);
  }

  /** @param waiting why the first instance has not started. */
  status(imageID: string, ready: boolean, waiting: string): ContainerStatus {
    const { name, instances, running } = this;
    const restartCount = Math.max(0, instances - 1);
    const status: ContainerStatus = { name, image: '', imageID: '', ready, started: running, restartCount };
    if (instances === 0) return { ...status, state: { waiting: { reason: waiting } } };
    status.imageID = imageID;
    status.containerID = this.#id;
    if (running) {
      status.state = { running: { startedAt: wholeSeconds(this.startedAt) } };
      status.lastState = this.#last;
    } else if (this.exits > 1) {
      status.state = { waiting: { reason: 'CrashLoopBackOff' } };
      status.lastState = this.#last;
    } else {
      status.state = this.#last;
      status.lastState = this.#beforeLast;
    }
    return status;
  }

  get #id(): string {
    return `containerd://${this.name}-${this.instances}`;
  }

  #terminate(now: number, exitCode: number, reason: string): void {
    this.running = false;
    this.#beforeLast = this.#last;
    const times = { startedAt: wholeSeconds(this.startedAt), finishedAt: wholeSeconds(now) };
    this.#last = { terminated: { exitCode, reason, containerID: this.#id, ...times } };
  }
}
