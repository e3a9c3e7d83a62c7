import { ifAfter } from './time.ts';

/**
 * Something that befalls a pod, and that no revision has caused.
 * - `hang`: the container fails its probe, and answers no hook.
 * - `dependencyDown`: it fails its probe, but answers hooks.
 * - `flapping`: it fails its probe for `downMs`, passes it for `upMs`, and so on.
 * - `crashLoop`: it dies soon after each start.
 * - `oomKill`: it dies once.
 * - `imagePull`: it cannot start for the first time.
 * - `pending`: the pod finds no node.
 * - `lostNode`: its node is silent.
 */
export interface Incident {
  kind: 'hang' | 'dependencyDown' | 'flapping' | 'crashLoop' | 'oomKill' | 'imagePull' | 'pending' | 'lostNode';
  from: number;
  until: number;
  /** It befalls the container that mounts no config, and not the app. */
  inSidecar?: boolean;
  downMs?: number;
  upMs?: number;
}

export const FLAP_MS = { down: 6000, up: 9000 };

/** All that has befallen one pod. */
export class Incidents {
  readonly all: Incident[] = [];

  has(kind: Incident['kind'], now: number, inSidecar = false): boolean {
    for (const each of this.all)
      if (each.kind === kind && now < each.until && Boolean(each.inSidecar) === inSidecar) return true;
    return false;
  }

  failsProbe(now: number, inSidecar: boolean): boolean {
    for (const each of this.all) {
      if (now >= each.until || Boolean(each.inSidecar) !== inSidecar) continue;
      if (each.kind === 'hang' || each.kind === 'dependencyDown') return true;
      if (each.kind === 'flapping' && flapOf(each, now).isDown) return true;
    }
    return false;
  }

  endAll(now: number): void {
    for (const each of this.all) each.until = Math.min(each.until, now);
  }

  nextChangeAt(now: number): number {
    let next = Infinity;
    for (const each of this.all) {
      next = Math.min(next, ifAfter(now, each.until));
      if (each.kind === 'flapping' && now < each.until) next = Math.min(next, flapOf(each, now).endsAt);
    }
    return next;
  }
}

function flapOf(incident: Incident, now: number): { isDown: boolean; endsAt: number } {
  const { from, downMs = FLAP_MS.down, upMs = FLAP_MS.up } = incident;
  const phase = (now - from) % (downMs + upMs);
  const isDown = phase < downMs;
  return { isDown, endsAt: now - phase + (isDown ? downMs : downMs + upMs) };
}
