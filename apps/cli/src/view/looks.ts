import type { Phase, State, StepRow } from '@configmapset/core/inspect';
import type { Paint, Style } from '../terminal/terminal.ts';

/** The mark says what the colour says, for those who see none. Lower ranks are more pressing. */
export interface Look {
  mark: string;
  style: Style;
  rank: number;
}

export const LOOKS = {
  bad: { mark: '✗', style: 'red', rank: 0 },
  odd: { mark: '!', style: 'yellow', rank: 1 },
  busy: { mark: '▸', style: 'cyan', rank: 2 },
  held: { mark: '‖', style: 'yellow', rank: 3 },
  good: { mark: '✓', style: 'green', rank: 4 },
  idle: { mark: '·', style: 'dim', rank: 5 },
} satisfies Record<string, Look>;

export const STATE_LOOKS: Record<State, Look> = {
  Pending: LOOKS.busy,
  Progressing: LOOKS.busy,
  Paused: LOOKS.held,
  Holding: LOOKS.held,
  Complete: LOOKS.good,
  RollingBack: LOOKS.bad,
  Failed: LOOKS.bad,
  Stalled: LOOKS.bad,
};

export const STEP_LOOKS: Record<StepRow['state'], Look> = {
  Done: LOOKS.good,
  Active: LOOKS.busy,
  Failed: LOOKS.bad,
  Queued: LOOKS.idle,
  Held: LOOKS.held,
};

export function phaseLook(phase: Phase): Look {
  if (phase === 'Failed' || phase === 'Unready') return LOOKS.bad;
  if (phase === 'Uninjected' || phase === 'Unscheduled') return LOOKS.odd;
  if (phase === 'Updated' || phase === 'Verified') return LOOKS.good;
  return phase === 'Stable' || phase === 'Outdated' ? LOOKS.idle : LOOKS.busy;
}

export function marked({ mark, style }: Look, text: string, paint: Paint): string {
  return paint(style, `${mark} ${text}`);
}
