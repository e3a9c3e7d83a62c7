import { Gauge, type Registry } from '@prometheus-io/client';

interface Watched {
  readonly hasSynced: boolean;
  readonly silenceMs: number;
  readonly size: number;
}

/** A healthy watch is renewed every 30 s, so this is three in a row that came to nothing. */
const STUCK_MS = 90_000;

/** Knows what is wrong with this replica, in sentences. */
export class Health {
  readonly #watches = new Map<string, Watched>();
  readonly #requirements = new Map<string, () => boolean>();

  constructor(registry: Registry) {
    const watches = this.#watches;
    const gauge = (name: string, help: string, read: (watched: Watched) => number): Gauge =>
      new Gauge({
        name,
        help,
        labelNames: ['cache'],
        registers: [registry],
        collect() {
          this.reset();
          for (const [cache, watched] of watches) this.set({ cache }, read(watched));
        },
      });
    gauge(
      'configmapset_watch_silence_seconds',
      'The time since the API server last proved a cache current.',
      ({ silenceMs }) => silenceMs / 1000,
    );
    gauge('configmapset_cache_objects', 'The objects in a cache.', ({ size }) => size);
  }

  /** Returns its removal. */
  watch(name: string, watched: Watched): () => void {
    this.#watches.set(name, watched);
    return () => void this.#watches.delete(name);
  }

  require(complaint: string, isMet: () => boolean): void {
    this.#requirements.set(complaint, isMet);
  }

  /** A first list is not judged here: in a large cluster it takes long, and a restart would only begin it again. */
  livenessFailures(): string[] {
    return [...this.#watches]
      .filter(([, { hasSynced, silenceMs }]) => hasSynced && silenceMs > STUCK_MS)
      .map(([name, { silenceMs }]) => `the watch on ${name} has been silent for ${Math.round(silenceMs / 1000)} s`);
  }

  /** Why the replica should get no admission requests. */
  readinessFailures(): string[] {
    const unmet = [...this.#requirements].filter(([, isMet]) => !isMet()).map(([complaint]) => complaint);
    return [...unmet, ...this.livenessFailures()];
  }
}
