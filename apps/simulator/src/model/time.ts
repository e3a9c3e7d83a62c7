/** A time as Kubernetes stores it. */
export function wholeSeconds(time: number): string {
  return `${new Date(time).toISOString().slice(0, 19)}Z`;
}

/** `time` if it is still to come, for taking the minimum of timers. */
export function ifAfter(now: number, time: number): number {
  return time > now ? time : Infinity;
}
