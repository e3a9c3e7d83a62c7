// Draws docs/status.svg: the status view, as `kubectl cms status` renders it, of a made-up rollout.
// Run `node apps/cli/scripts/status-picture.ts > docs/status.svg` after a change of the view.
import { overviewOf, standingOf } from '@configmapset/core/inspect';
import { colored } from '../src/terminal/terminal.ts';
import { podsOf, NEW, NOW, setThatIs } from '../src/testing/fixtures.ts';
import { statusView } from '../src/view/status-view.ts';

const COLUMNS = 84;
const [CELL, ROW, MARGIN] = [8.4, 20, 18];
/** By the code that switches the style on. */
const CLASSES: Record<string, string> = { 1: 'bold', 2: 'dim', 31: 'red', 32: 'green', 33: 'yellow', 36: 'cyan' };
const SHADES: Record<string, number> = { '█': 1, '▒': 0.7, '▚': 0.7, '░': 0.25 };
const CSS =
  'text{font:14px ui-monospace,Menlo,Consolas,"DejaVu Sans Mono",monospace}svg{fill:#d5dae2}.bold{font-weight:700;fill:#fff}' +
  '.dim{fill:#8a93a3}.red{fill:#ff7b72}.green{fill:#56d364}.yellow{fill:#e3b341}.cyan{fill:#56c8dd}';

const pods = podsOf([132, { revision: NEW }], [4, { revision: NEW, step: 'Publishing' }], [104, {}]);
const message = `132 of 240 pods have revision ${NEW} (v2); pod ${pods[132]?.metadata.name} is being updated`;
const set = setThatIs('Reconciling', 'Progressing', message, {
  spec: {
    updateStrategy: {
      maxUnavailable: 2,
      matchLabelKeys: ['zone'],
      rolloutPlan: { rolloutBatches: [{ replicas: '10%' }, { replicas: '50%' }, {}], batchPartition: 1 },
    },
  },
  status: { replicas: 240, updatedReplicas: 132, availableReplicas: 236, expectedUpdatedReplicas: 240 },
  rollout: { batch: 1 },
});
const frame = { overview: overviewOf(set, standingOf(set), pods), caveats: [], scope: '' };
const lines = [
  `${colored('dim', '$')} kubectl cms status web --watch`,
  ...statusView(frame, { columns: COLUMNS, rows: 24, paint: colored }, NOW),
];

/** Each word is placed by itself, so that columns line up in any font. */
function draw(line: string, row: number): string {
  const y = MARGIN + row * ROW;
  const px = (cells: number): string => (cells * CELL).toFixed(1);
  let column = 0;
  let shapes = '';
  for (const part of `m${line}`.split('\u001b[')) {
    const [, code = '', text = ''] = /^(\d*)m(.*)$/.exec(part) ?? [];
    for (const { 0: word, index } of text.matchAll(/\S+/g)) {
      const place = `${CLASSES[code] ? `class="${CLASSES[code]}" ` : ''}x="${px(column + index + 2)}"`;
      const shade = SHADES[word.charAt(0)];
      shapes += shade
        ? `<rect ${place} y="${y + 3}" width="${px(word.length)}" height="${ROW - 6}" opacity="${shade}"/>`
        : `<text ${place} y="${y + 15}">${word.replaceAll('&', '&amp;').replaceAll('<', '&lt;')}</text>`;
    }
    column += text.length;
  }
  return shapes;
}

const size = `width="${Math.ceil((COLUMNS + 4) * CELL)}" height="${lines.length * ROW + 2 * MARGIN}"`;
console.log(
  [
    `<svg xmlns="http://www.w3.org/2000/svg" ${size} role="img"><title>kubectl cms status web --watch</title>`,
    `<style>${CSS}</style><rect ${size} rx="8" fill="#161b22"/>`,
    ...lines.map(draw),
    '</svg>',
  ].join('\n'),
);
