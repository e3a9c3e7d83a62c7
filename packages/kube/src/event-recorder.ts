import { randomBytes } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import { isApiError } from './api-error.ts';
import type { KubeClient } from './client.ts';
import type { Log } from './log.ts';
import type { KubeEvent, KubeObject } from './objects.ts';
import { type Resource, resources } from './resources.ts';

export interface EventRecorderOptions {
  /** The source that `kubectl describe` shows. */
  component: string;
  instance?: string | undefined;
  /** A repeat within this time is counted, and written when the time is up. Default 10 s. */
  foldMs?: number | undefined;
  log?: Log | undefined;
}

export interface EventNote {
  type: 'Normal' | 'Warning';
  reason: string;
  message: string;
}

interface Series {
  event: KubeEvent & { count: number };
  writtenCount: number;
  /** Set while repeats are only counted. */
  folding?: NodeJS.Timeout | undefined;
}

const MAX_MESSAGE_BYTES = 1024;
const MAX_BACKLOG = 1000;
const MAX_SERIES = 4096;
/** A later repeat is a new Event. A warning may hold for long, so it is remembered as long as the API server keeps it. */
const REMEMBERED_MS = { Normal: 10 * 60_000, Warning: 60 * 60_000 };

/**
 * Writes core Events in the background, one at a time. They are a courtesy: one that fails, or that finds the backlog
 * full, is dropped. Needs create and patch on events.
 */
export class EventRecorder {
  readonly #client: KubeClient;
  readonly #options: EventRecorderOptions;
  readonly #series = new LRUCache<string, Series>({ max: MAX_SERIES, ttlAutopurge: true });
  readonly #backlog = new Set<Series>();
  readonly #stopping = new AbortController();
  #writing: Promise<void> | undefined;

  constructor(client: KubeClient, options: EventRecorderOptions) {
    this.#client = client;
    this.#options = options;
  }

  record(resource: Resource, object: KubeObject, note: EventNote): void {
    const { namespace, name, uid } = object.metadata;
    const message = truncate(note.message);
    const key = JSON.stringify([resource.kind, namespace, name, uid, note.type, note.reason, message]);
    const series = this.#series.get(key) ?? {
      event: this.#draft(resource, object, { ...note, message }),
      writtenCount: 0,
    };
    series.event.count++;
    series.event.lastTimestamp = new Date().toISOString();
    this.#series.set(key, series, { ttl: REMEMBERED_MS[note.type] });
    if (!series.folding) this.#enqueue(series);
  }

  /** Writes what is left for as long as `graceMs`, and nothing afterwards. */
  async stop(graceMs = 2000): Promise<void> {
    const timer = setTimeout(() => this.#stopping.abort(), graceMs);
    for (const series of this.#series.values()) this.#enqueue(series);
    await this.#writing;
    clearTimeout(timer);
    this.#stopping.abort();
  }

  #draft({ apiVersion, kind }: Resource, { metadata }: KubeObject, note: EventNote): Series['event'] {
    const { component, instance } = this.#options;
    const { namespace, name, uid } = metadata;
    const prefix = name.slice(0, 230).replace(/[.-]+$/, '');
    return {
      metadata: { namespace: namespace ?? 'default', name: `${prefix}.${randomBytes(8).toString('hex')}` },
      involvedObject: { apiVersion, kind, namespace, name, uid },
      ...note,
      count: 0,
      firstTimestamp: new Date().toISOString(),
      source: { component },
      reportingComponent: component,
      reportingInstance: instance,
    };
  }

  #enqueue(series: Series): void {
    const nothingNew = series.event.count === series.writtenCount;
    if (nothingNew || this.#stopping.signal.aborted || this.#backlog.size >= MAX_BACKLOG) return;
    this.#backlog.add(series);
    this.#writing ??= this.#drain();
  }

  async #drain(): Promise<void> {
    for (const series of this.#backlog) {
      this.#backlog.delete(series);
      this.#fold(series);
      await this.#write(series).catch((error: unknown) => {
        if (this.#stopping.signal.aborted) return;
        // Every Event in a namespace that is being deleted is refused, which is no cause for alarm.
        const expected = isApiError(error) && (error.code === 404 || error.hasCause('NamespaceTerminating'));
        const fields = { reason: series.event.reason, error: String(error) };
        this.#options.log?.[expected ? 'debug' : 'warn'](fields, 'Dropped an Event');
      });
    }
    this.#writing = undefined;
  }

  #fold(series: Series): void {
    clearTimeout(series.folding);
    series.folding = setTimeout(() => {
      series.folding = undefined;
      this.#enqueue(series);
    }, this.#options.foldMs ?? 10_000).unref();
  }

  async #write(series: Series): Promise<void> {
    const { metadata, count, lastTimestamp } = series.event;
    const call = { signal: this.#stopping.signal, timeoutMs: 10_000, metadataOnly: true };
    const isRepeat = series.writtenCount > 0;
    series.writtenCount = count;
    try {
      if (isRepeat) {
        await this.#client.patch(resources.events, metadata, { count, lastTimestamp }, call);
        return;
      }
    } catch (error) {
      // Events expire after an hour, and the first may never have been stored.
      if (!isApiError(error, 404)) throw error;
    }
    await this.#client.create(resources.events, { ...series.event, count }, call);
  }
}

function truncate(message: string): string {
  if (Buffer.byteLength(message) <= MAX_MESSAGE_BYTES) return message;
  const { read } = new TextEncoder().encodeInto(message, new Uint8Array(MAX_MESSAGE_BYTES - '...'.length));
  return `${message.slice(0, read)}...`;
}
