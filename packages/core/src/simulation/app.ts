import type { ContainerStatus } from '@configmapset/kube';
import { qualityOf } from './configs.ts';

/** How long a flaw takes to show. */
const FUSE_MS = 1500;
const BACK_OFF_MS = { first: 1000, max: 16_000 };

/** The user's container: it reads the files when it starts or is told to, and kubelet restarts it. */
export class App {
  running = false;
  /** The revision that the newest instance has read. */
  loaded?: string;
  hangsUntil = 0;
  #instances = 0;
  #loadedAt = 0;
  #startedAt = 0;
  #startsAt = 0;
  #backOff = BACK_OFF_MS.first;

  /** Stops the container, as a new spelling of its image does. That wipes its back-off. */
  restart(startsAt: number): void {
    this.running = false;
    this.#startsAt = startsAt;
    this.#backOff = BACK_OFF_MS.first;
  }

  crash(now: number): void {
    if (!this.running) return;
    this.running = false;
    this.#startsAt = now + this.#backOff;
    this.#backOff = Math.min(this.#backOff * 2, BACK_OFF_MS.max);
  }

  load(revision: string, now: number): void {
    if (revision !== this.loaded) this.#loadedAt = now;
    this.loaded = revision;
  }

  step(files: string, now: number): void {
    if (!this.running && now >= this.#startsAt) {
      this.running = true;
      this.#instances++;
      this.#startedAt = this.#loadedAt = now;
      this.hangsUntil = 0;
      this.loaded = files;
    }
    const quality = this.loaded && qualityOf(this.loaded);
    if (quality === 'invalid' || (quality === 'crashing' && now >= this.#loadedAt + FUSE_MS)) this.crash(now);
  }

  isReady(now: number): boolean {
    if (!this.running || now < this.hangsUntil) return false;
    return qualityOf(this.loaded ?? '') !== 'unready' || now < this.#loadedAt + FUSE_MS;
  }

  /** Changes whenever {@link status} does, but for readiness. */
  get version(): number {
    return this.#instances * 2 + Number(this.running);
  }

  status(name: string, imageID: string, ready: boolean): ContainerStatus {
    const common = { name, image: '', ready, restartCount: Math.max(0, this.#instances - 1) };
    if (this.#instances === 0) return { ...common, imageID: '', state: { waiting: { reason: 'PodInitializing' } } };
    const startedAt = wholeSeconds(this.#startedAt);
    const started = { ...common, imageID, containerID: `containerd://${this.#instances}` };
    if (this.running) return { ...started, state: { running: { startedAt } } };
    const terminated = { exitCode: 1, startedAt };
    return this.#backOff > BACK_OFF_MS.first
      ? { ...started, state: { waiting: { reason: 'CrashLoopBackOff' } }, lastState: { terminated } }
      : { ...started, state: { terminated } };
  }
}

/** A time as Kubernetes stores it. */
export function wholeSeconds(time: number): string {
  return new Date(time - (time % 1000)).toISOString();
}
