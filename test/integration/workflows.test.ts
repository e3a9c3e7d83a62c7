import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { repositoryRoot } from '../cluster/index.ts';
import { fetchCheckers } from '../cluster/tools/conda.ts';
import { toolPath } from '../cluster/tools/path.ts';

test('actionlint and shellcheck find no fault in the workflows', async () => {
  await fetchCheckers();
  const folder = join(repositoryRoot, '.github/workflows');
  const workflows = await readdir(folder);
  expect(workflows).toContain('release.yaml');

  const { all, exitCode } = await execa('actionlint', workflows, {
    cwd: folder,
    env: { PATH: toolPath },
    all: true,
    reject: false,
  });

  expect({ all, exitCode }).toEqual({ all: '', exitCode: 0 });
});
