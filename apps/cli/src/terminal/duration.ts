const UNITS: Record<string, number> = { ms: 1, s: 1000, m: 60_000, h: 3_600_000 };

/** As kubectl takes it: `90s`, `1m30s`, or bare seconds. In milliseconds, or undefined for anything else. */
export function parseDuration(text: string): number | undefined {
  if (/^\d+$/.test(text)) return Number(text) * 1000;
  if (!/^(?:\d+(?:\.\d+)?(?:ms|s|m|h))+$/.test(text)) return undefined;
  const parts = Array.from(
    text.matchAll(/([\d.]+)([a-z]+)/g),
    ([, count, unit = '']) => Number(count) * (UNITS[unit] ?? 0),
  );
  return parts.reduce((sum, part) => sum + part);
}

/** In the largest unit of which there are at least two. */
export function formatDuration(ms: number): string {
  const seconds = Math.max(0, Math.ceil(ms / 1000));
  if (seconds < 120) return `${seconds}s`;
  if (seconds < 7200) return `${Math.floor(seconds / 60)}m`;
  return seconds < 172_800 ? `${Math.floor(seconds / 3600)}h` : `${Math.floor(seconds / 86_400)}d`;
}

export function age(timestamp: string | undefined, now: number): string {
  return timestamp ? formatDuration(now - Date.parse(timestamp)) : '<unknown>';
}
