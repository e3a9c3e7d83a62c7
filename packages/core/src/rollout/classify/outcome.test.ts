import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { readyTimeoutMs } from './outcome.ts';

function timeoutSeconds(windowSeconds, startupSeconds, fields = {}) {
  const strategy = { progressDeadlineSeconds: 600, ...fields };
  const context = { strategy, progressDeadlineMs: strategy.progressDeadlineSeconds * 1000 };
  return readyTimeoutMs({ failureWindowMs: windowSeconds * 1000 }, startupSeconds, context) / 1000;
}

test.for([
  ["three starts and the probes' window", [31, 20], 91],
  ['at least 30 s', [2, 0], 30],
  ['at most the progress deadline', [31, 400], 600],
  ['the progress deadline, where no pod shows how long a start takes', [31, undefined], 600],
  ['a shorter progress deadline that the user has set', [31, 20, { progressDeadlineSeconds: 10 }], 10],
  ['a longer progress deadline that the user has set', [31, 20, { progressDeadlineSeconds: 900 }], 900],
])('to turn Ready, a pod gets %s', ([, [window, startup, fields], seconds]) => {
  expect(timeoutSeconds(window, startup, fields)).toBe(seconds);
});

test('readyTimeoutSeconds overrides all else', async () => {
  const seconds = fc.integer({ min: 1, max: 3600 });
  const strategy = fc.record({
    readyTimeoutSeconds: seconds,
    progressDeadlineSeconds: fc.oneof(fc.constant(600), seconds),
  });
  await fc.assert(
    fc.property(seconds, fc.option(seconds, { nil: undefined }), strategy, (window, startup, fields) => {
      expect(timeoutSeconds(window, startup, fields)).toBe(fields.readyTimeoutSeconds);
    }),
    { seed: 1 },
  );
});
