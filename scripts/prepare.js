// Builds the programs of the npm package into dist/. npm runs this for `npm pack`, and to install from a git URL.
import { spawnSync } from 'node:child_process';
import { readdirSync } from 'node:fs';

// pnpm runs it too, at the end of the installation that setup.js starts.
if (!process.env.npm_config_user_agent?.startsWith('pnpm/')) {
  await import('./setup.js');
  const programs = readdirSync('scripts/bin').map((file) => `scripts/bin/${file}`);
  const { status } = spawnSync('node', ['scripts/bundle.ts', ...programs], { stdio: ['ignore', 2, 2] });
  process.exitCode = status ?? 1;
}
