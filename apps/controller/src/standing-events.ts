import type { EventNote } from '@configmapset/kube';

/** The API server keeps an Event for an hour, so a warning that still holds is repeated before then. */
const REPEAT_MS = 30 * 60_000;

/** Decides which of one object's Events to record, where each reconcile names all that hold. */
export class StandingEvents {
  /** When each warning that still holds was last recorded, by its message. */
  #recordedAt = new Map<string, number>();

  /** When to ask again, if any warning holds. */
  get repeatAt(): number | undefined {
    return this.#recordedAt.size > 0 ? Math.min(...this.#recordedAt.values()) + REPEAT_MS : undefined;
  }

  /** Those to record now: all but the warnings that have been recorded lately. */
  due(events: readonly EventNote[], now: number): EventNote[] {
    const before = this.#recordedAt;
    const lastOf = ({ message }: EventNote): number => before.get(message) ?? -Infinity;
    const isDue = (event: EventNote): boolean => now - lastOf(event) >= REPEAT_MS;
    const warnings = events.filter(({ type }) => type === 'Warning');
    this.#recordedAt = new Map(warnings.map((event) => [event.message, isDue(event) ? now : lastOf(event)]));
    return events.filter(isDue);
  }
}
