import { RETRY_ANNOTATION, specSchema } from '@configmapset/api';
import { expect, test } from 'vitest';
import { attemptOf } from './attempt.ts';

const attemptWith = (fields, annotations) => {
  const spec = specSchema.parse({ selector: { matchLabels: { app: 'web' } }, ...fields });
  return attemptOf({ metadata: { annotations }, spec }, '0123456789abcdef');
};

// Were these to change, an upgrade would try every failed revision again.
test('attempts have the hashes of the golden file', async () => {
  const effectPolicy = {
    type: 'PostHook',
    postHook: { httpGet: [{ port: 'http', path: '/reload' }], signal: [{ process: 'nginx' }] },
    check: { command: ['true'] },
    verify: { newWorkers: true },
  };
  const lines = [
    `defaults ${attemptWith({})}`,
    `hooks ${attemptWith({ effectPolicy })}`,
    `retry ${attemptWith({}, { [RETRY_ANNOTATION]: '1' })}`,
  ];

  await expect(`${lines.join('\n')}\n`).toMatchFileSnapshot('golden/attempts.txt');
});

test('neither the strategy nor an alias makes a new attempt', () => {
  expect(attemptWith({ updateStrategy: { partition: 3 }, customVersion: 'v2' })).toBe(attemptWith({}));
});
