import { duration, type Result } from './figures.ts';

const WIDTH = 760;
const BARS_AT = 270;
const LONGEST = 400;
const ROW = 26;

/** Each panel has a linear scale of its own. A bar is a label, the name of its figure, and whether it is ours. */
const PANELS = [
  {
    title: 'One pod: from the edit until it arrives (median)',
    result: 'latency',
    bars: [
      ['the floor: an annotation', 'floorP50Ms', false],
      ['ConfigMapSet, to the hook', 'oursP50Ms', true],
      ['a ConfigMap volume', 'stockP50Ms', false],
    ],
  },
  {
    title: '30 pods, one at a time',
    result: 'fleet',
    bars: [
      ['the floor: bare patches', 'floorMs', false],
      ['PostHook, no canary', 'postHookMedianMs', true],
      ['PostHook, default canary', 'withCanaryMs', true],
      ['kubectl rollout restart', 'rolloutRestartMs', false],
    ],
  },
] as const;

/** The SVG of docs/internals/performance.md. It leaves out a panel whose case was not run. */
export function chartOf(results: Record<string, Result>): string {
  const shapes: string[] = [];
  let y = 8;
  for (const { title, result, bars } of PANELS) {
    const figures = results[result]?.figures;
    if (!figures) continue;
    shapes.push(`<text x="16" y="${(y += ROW)}" font-weight="bold">${title}</text>`);
    const most = Math.max(...bars.map(([, figure]) => figures[figure] ?? 0));
    for (const [label, figure, isOurs] of bars) {
      const ms = figures[figure] ?? 0;
      const length = Math.max(2, Math.round((ms / most) * LONGEST));
      y += ROW;
      shapes.push(
        `<text x="${BARS_AT - 10}" y="${y}" text-anchor="end">${label}</text>`,
        `<rect x="${BARS_AT}" y="${y - 13}" width="${length}" height="16" fill="${isOurs ? '#326ce5' : '#8c959f'}"/>`,
        `<text x="${BARS_AT + length + 8}" y="${y}">${duration(ms)}</text>`,
      );
    }
    y += ROW / 2;
  }
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${WIDTH}" height="${y + 8}" font-family="sans-serif" font-size="13" fill="#1f2328">`,
    '<rect width="100%" height="100%" rx="6" fill="#ffffff"/>',
    ...shapes,
    '</svg>\n',
  ].join('\n');
}
