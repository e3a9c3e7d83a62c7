/** Kubernetes stores times in whole seconds, rounded down, so what it reports may have happened this much later. */
export const ROUNDING_MS = 1000;

/** How far back an exit or a flap makes a pod unsteady, and for how long after its update a pod counts as evidence. */
export const EVIDENCE_MS = 600_000;

/** The least time that a pod gets to turn Ready, unless the user sets less. */
export const MIN_READY_TIMEOUT_MS = 30_000;

/** How long the scheduler or a workload's controller may take to act. Neither reports that it is about to. */
export const KUBERNETES_LAG_MS = 5000;

export function iso(time: number): string {
  return new Date(time).toISOString();
}

export function wholeSecond(time: number): number {
  return time - (time % 1000);
}

/** The first of the times that lies ahead. */
export function nextOf(times: Iterable<number | undefined>, now: number): number | undefined {
  let next: number | undefined;
  for (const time of times) if (time !== undefined && time > now && time < (next ?? Infinity)) next = time;
  return next;
}
