import type { Overview, PodRow } from '@configmapset/core/inspect';
import stringWidth from 'string-width';
import { age } from '../terminal/duration.ts';
import type { Canvas } from '../terminal/terminal.ts';
import { hang, plural, table, truncate } from '../terminal/text.ts';
import { marked, phaseLook } from './looks.ts';

const SHORT_ID = 8;
const MAX_ALIAS = 16;
const WIDE_COLUMNS = 120;
const MAX_ERRORS = 3;
const MAX_NAMES = 8;
const GAP = 2;

/** The start of the id, which `diff` and `undo` take too, and the alias where status knows it. */
export function shortRevision(id: string | undefined, { current, update }: Overview): string {
  const alias = [update, current].find((known) => known?.id === id)?.customVersion;
  return id ? id.slice(0, SHORT_ID) + (alias ? ` (${truncate(alias, MAX_ALIAS, 'middle')})` : '') : '-';
}

/** One row for each pod, in an order that does not change as they do. */
export function eachPod(
  pods: readonly PodRow[],
  overview: Overview,
  { columns, paint }: Canvas,
  now: number,
): string[] {
  const wide = columns >= WIDE_COLUMNS;
  const grouped = wide && pods.some(({ group }) => group);
  const head = [
    'REVISION',
    'PHASE'.padEnd(13),
    'READY',
    'AGE',
    ...(grouped ? ['GROUP'] : []),
    ...(wide ? ['NODE'] : []),
  ];
  const cells = pods.map((pod) => [
    shortRevision(pod.revision, overview),
    marked(phaseLook(pod.phase), pod.phase, paint),
    pod.ready ? 'yes' : paint('yellow', 'no'),
    age(pod.createdAt, now),
    ...(grouped ? [pod.group ?? ''] : []),
    ...(wide ? [pod.node ?? '-'] : []),
  ]);
  const others = Math.max(...table([head, ...cells], GAP).map((row) => stringWidth(row)));
  const nameWidth = Math.max(24, columns - others - GAP);
  const [heading = '', ...rows] = table(
    [
      ['POD', ...head],
      ...pods.map(({ name }, index) => [truncate(name, nameWidth, 'middle'), ...(cells[index] ?? [])]),
    ],
    GAP,
  );
  return [
    paint('dim', heading),
    ...pods.flatMap(({ error }, index) => [
      rows[index] ?? '',
      ...(error ? hang('  └ ', paint('red', error), columns, 2) : []),
    ]),
  ];
}

/** One row for all pods of one revision and phase, the most pressing first, each with its commonest errors. */
export function podSummary(pods: readonly PodRow[], overview: Overview, canvas: Canvas): string[] {
  const { columns, rows: room, paint } = canvas;
  const kinds = [...Map.groupBy(pods, ({ phase, revision }) => `${phase} ${revision}`)]
    .flatMap(([key, alike]) => (alike[0] ? [{ key, alike, ...alike[0], look: phaseLook(alike[0].phase) }] : []))
    .sort((a, b) => a.look.rank - b.look.rank || (a.key < b.key ? -1 : 1));
  const [heading = '', ...rows] = table(
    [
      [' PODS', 'REVISION', 'PHASE'.padEnd(13), 'NAMES'],
      ...kinds.map(({ alike, revision, phase, look }) => [
        String(alike.length).padStart(5),
        shortRevision(revision, overview),
        marked(look, phase, paint),
        '',
      ]),
    ],
    GAP,
  );
  const namesAt = heading.indexOf('NAMES');
  const draw = (maxErrors: number, linesEach: number): string[] =>
    kinds.flatMap(({ alike }, index) => {
      const row = rows[index] ?? '';
      const names = someNames(alike, columns - namesAt);
      return [row + ' '.repeat(namesAt - stringWidth(row)) + names, ...errorLines(alike, maxErrors, linesEach, canvas)];
    });

  const lines = [draw(MAX_ERRORS, 2), draw(MAX_ERRORS, 1)].find(({ length }) => length < room) ?? draw(1, 1);
  if (lines.length >= room)
    lines.splice(Math.max(1, room - 2), Infinity, paint('dim', '       … and more: --all lists every pod'));
  return [paint('dim', heading), ...lines];
}

function someNames(pods: readonly PodRow[], width: number): string {
  const names = pods.slice(0, MAX_NAMES).map(({ name }) => name);
  const more = (): string => (pods.length > names.length ? `  +${pods.length - names.length}` : '');
  while (names.length > 1 && stringWidth(names.join('  ') + more()) > width) names.pop();
  return truncate(names.join('  '), Math.max(8, width - more().length), 'middle') + more();
}

function errorLines(pods: readonly PodRow[], max: number, linesEach: number, { columns, paint }: Canvas): string[] {
  const errors = [
    ...Map.groupBy(
      pods.filter(({ error }) => error),
      ({ error }) => error,
    ),
  ].sort(([, a], [, b]) => b.length - a.length);
  const lines = errors.slice(0, max).flatMap(([error = '', { length }]) => {
    const share = length < pods.length ? `${length}× ` : '';
    return hang('       └ ', paint('red', share + error), columns, linesEach);
  });
  const others = errors.length - max;
  return others > 0 ? [...lines, paint('dim', `       └ and ${plural(others, 'other error')}`)] : lines;
}
