import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { overviewOf, standingOf } from '@configmapset/core/inspect';
import * as fc from 'fast-check';
import stringWidth from 'string-width';
import { expect, test } from 'vitest';
import { colored, plain } from '../terminal/terminal.ts';
import { podsOf, NEW, NOW, OLD, setThatIs } from '../testing/fixtures.ts';
import { bar } from './bar.ts';
import { statusView } from './status-view.ts';

const view = (set, pods, canvas, all) =>
  statusView(
    { overview: overviewOf(set, standingOf(set), pods), caveats: [], scope: '' },
    { paint: plain, ...canvas },
    NOW,
    all,
  );

test('a thousand pods fit a screen of 80 by 24, with the failures first', () => {
  const pods = podsOf(
    [610, { revision: NEW }],
    [20, { revision: NEW, step: 'Restarting', ready: false }],
    [7, { revision: NEW, step: 'Failed', error: 'the hook answered 500' }],
    [1, { revision: NEW, step: 'Failed', error: 'the check failed' }],
    [3, { ready: false, waiting: 'CrashLoopBackOff' }],
    [359, {}],
  );
  const set = setThatIs(
    'Reconciling',
    'Soaking',
    `610 of 1000 pods have revision ${NEW} (v2); batch 6 is soaking until 2026-01-01T12:00:42.000Z`,
    {
      spec: {
        updateStrategy: { partition: 10, matchLabelKeys: ['zone'], rolloutPlan: { numBatches: 10, batchPartition: 6 } },
      },
      rollout: { batch: 6, stage: 'Soaking' },
      status: { replicas: 1000, updatedReplicas: 610, availableReplicas: 969, expectedUpdatedReplicas: 970 },
    },
  );
  expect(view(set, pods, { columns: 80, rows: 24 }).join('\n')).toMatchInlineSnapshot(`
    "Set       team/web  ▸ Progressing
    Revision  3f9a61c0 (v1) → b7e04d19 (v2)
    Strategy  PostHook, max 1 unavailable, partition 10
    Progress  ████████████████████▒▚░░░░░░░░░░░░░   610/1000 updated,  969 available
              30 held back by the partition
    Groups    zone=a  ███████████▒▚░░░░░░░  204/334
              zone=b  ███████████▒▚░░░░░░░  203/333
              zone=c  ███████████▒▚░░░░░░░  203/333
    Canary    Passed: pod web-6c9f7d8b54-5fece
    Steps     ✓ 7 steps done  ▸ batch 6 (99 pods)  ‖ batch 7 (99 pods)  … 2 more
    Waiting   batch 6 is soaking, 42s left

     PODS  REVISION       PHASE          NAMES
        8  b7e04d19 (v2)  ✗ Failed       web-6c9f7d8b54-02c00  +7
           └ 7× the hook answered 500
           └ 1× the check failed
        3  3f9a61c0 (v1)  ✗ Unready      web-6c9f7d8b54-2cfd4  +2
           └ container app: CrashLoopBackOff
       20  b7e04d19 (v2)  ▸ Restarting   web-6c9f7d8b54-01ce4  +19
      610  b7e04d19 (v2)  ✓ Verified     web-6c9f7d8b54-00328  +609
      359  3f9a61c0 (v1)  · Stable       web-6c9f7d8b54-000f2  +358"
  `);
  expect(view(set, pods, { columns: 80, rows: 24 }, true).filter((line) => line.startsWith('web-'))).toHaveLength(1000);
});

test('the view fits any screen and says what is awaited, whatever the pods report', async () => {
  const text = fc.oneof(fc.string({ unit: 'binary' }), fc.lorem({ maxCount: 80, size: 'max' }));
  const kind = fc.tuple(
    fc.integer({ min: 0, max: 9 }),
    fc.record({
      revision: fc.constantFrom(OLD, NEW),
      step: fc.oneof(fc.constantFrom('Done', 'Failed'), text),
      error: fc.option(text, { nil: undefined }),
      ready: fc.boolean(),
    }),
  );
  const canvas = fc.record({
    columns: fc.integer({ min: 30, max: 200 }),
    rows: fc.integer({ min: 16, max: 60 }),
    paint: fc.constantFrom(plain, colored),
  });
  await fc.assert(
    fc.property(
      fc.array(kind, { maxLength: 8 }),
      text,
      fc.integer({ min: 1, max: 100 }),
      canvas,
      (kinds, message, numBatches, screen) => {
        const set = setThatIs('Reconciling', 'Progressing', message, {
          spec: { updateStrategy: { rolloutPlan: { numBatches } } },
        });
        const lines = view(set, podsOf(...kinds), screen);
        expect(lines.length).toBeLessThan(screen.rows);
        expect(Math.max(...lines.map((line) => stringWidth(line)))).toBeLessThanOrEqual(screen.columns);
        expect(lines.join()).toContain('Waiting');
        expect(screen.paint === plain ? lines.join() : '').not.toMatch(/\p{Cc}/u);
      },
    ),
    { seed: 1, numRuns: 60 },
  );
});

test('a bar keeps its width, shows a single failure, and is full only when all are updated', async () => {
  const count = fc.oneof(fc.constant(0), fc.nat(2000));
  await fc.assert(
    fc.property(count, count, count, count, fc.integer({ min: 8, max: 60 }), (updated, moving, failed, rest, width) => {
      const drawn = bar({ total: updated + moving + failed + rest, updated, moving, failed }, width, plain);
      expect(drawn).toHaveLength(width);
      expect(drawn.includes('▚')).toBe(failed > 0);
      expect(/^█+$/.test(drawn)).toBe(updated > 0 && moving + failed + rest === 0);
    }),
    { seed: 1 },
  );
});

test('docs/status.svg shows the view as it is today', () => {
  const drawn = execFileSync(process.execPath, [join(import.meta.dirname, '../../scripts/status-picture.ts')], {
    encoding: 'utf8',
  });
  expect(readFileSync(join(import.meta.dirname, '../../../../docs/status.svg'), 'utf8')).toBe(drawn);
});
