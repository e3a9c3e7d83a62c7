import { join } from 'node:path';
import { expect } from 'vitest';
import { baseImages } from '../cluster/index.ts';
import { test } from '../support/index.ts';
import { openShell, stepsOf } from '../support/manual.ts';
import { usePlugin } from '../support/plugin.ts';

const { directory } = usePlugin();

test('the commands of the tutorial do what it says', { timeout: 400_000 }, async ({ ns }) => {
  const plugin = join(directory, 'dist/main.js');
  await using shell = await openShell(ns.name, { plugin, env: { IMAGE: baseImages.nginx } });
  const steps = await stepsOf('docs/tutorial.md', '## Annotate a Deployment');
  expect(steps.length).toBeGreaterThan(5);

  for (const { commands, prints } of steps) {
    const { exitCode, all } = await shell.run(commands);
    expect(exitCode, `${commands}\n${all}`).toBe(commands.includes('retrun') ? 1 : 0);
    for (const line of prints) expect(all).toContain(line);
  }
});
