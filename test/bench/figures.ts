/** One line of the table. */
export interface Row {
  what: string;
  ours: string;
  beside?: string;
  target?: { text: string; met: boolean };
}

export interface Result {
  rows: Row[];
  /** The same measurements as numbers, with their unit in the name. */
  figures: Record<string, number>;
}

/** By the nearest rank. */
export function percentile(samples: readonly number[], percent: number): number {
  const sorted = samples.toSorted((a, b) => a - b);
  return sorted[Math.max(0, Math.ceil((percent / 100) * sorted.length) - 1)] ?? NaN;
}

export function median(samples: readonly number[]): number {
  return percentile(samples, 50);
}

/** Three significant digits. */
export function round(value: number): string {
  return Math.abs(value) >= 100 ? value.toFixed(0) : value.toPrecision(3);
}

export function duration(ms: number): string {
  return Math.abs(ms) < 1000 ? `${round(ms)} ms` : `${round(ms / 1000)} s`;
}

export function spread(samplesMs: readonly number[]): string {
  return `p50 ${duration(median(samplesMs))}, p99 ${duration(percentile(samplesMs, 99))}`;
}

export function atMost(value: number, limit: number, unit: string): Row['target'] {
  return { text: `at most ${limit}${unit}: ${round(value)}${unit}`, met: value <= limit };
}

export function atLeast(value: number, limit: number, unit: string): Row['target'] {
  return { text: `at least ${limit}${unit}: ${round(value)}${unit}`, met: value >= limit };
}

/** In milliseconds. */
export async function timed(action: () => Promise<unknown>): Promise<number> {
  const startedAt = performance.now();
  await action();
  return performance.now() - startedAt;
}

/** One after the other. */
export async function repeat<T>(times: number, action: (index: number) => Promise<T>): Promise<T[]> {
  const results: T[] = [];
  while (results.length < times) results.push(await action(results.length));
  return results;
}
