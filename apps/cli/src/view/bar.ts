import type { Paint, Style } from '../terminal/terminal.ts';

export interface PodCounts {
  total: number;
  updated: number;
  moving: number;
  failed: number;
}

/** Whatever is not zero gets a cell, so one failed pod in a thousand shows, and only a finished bar is full. */
export function bar({ total, updated, moving, failed }: PodCounts, width: number, paint: Paint): string {
  const rest = Math.max(total === 0 ? 1 : 0, total - updated - moving - failed);
  const parts: { style: Style; glyph: string; count: number }[] = [
    { style: 'green', glyph: '█', count: updated },
    { style: 'cyan', glyph: '▒', count: moving },
    { style: 'red', glyph: '▚', count: failed },
    { style: 'dim', glyph: '░', count: rest },
  ];
  const sum = updated + moving + failed + rest;
  const cells = parts.map(({ count }) => (count > 0 ? Math.max(1, Math.round((count / sum) * width)) : 0));
  const widest = cells.indexOf(Math.max(...cells));
  const excess = cells.reduce((a, b) => a + b) - width;
  return parts
    .map(({ style, glyph }, index) => paint(style, glyph.repeat((cells[index] ?? 0) - (index === widest ? excess : 0))))
    .join('');
}
