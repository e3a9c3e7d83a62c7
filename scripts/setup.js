// Installs the workspace's dependencies, Node 24 and pnpm among them, unless they match the lockfile already.
// Plain JavaScript, because it runs on whatever Node the machine has.
import { spawnSync } from 'node:child_process';
import { copyFileSync, existsSync, readFileSync } from 'node:fs';

const root = new URL('..', import.meta.url);
const lockfile = new URL('pnpm-lock.yaml', root);
const installed = new URL('node_modules/.installed-lock.yaml', root);

if (!existsSync(installed) || !readFileSync(installed).equals(readFileSync(lockfile))) {
  const { packageManager } = JSON.parse(readFileSync(new URL('package.json', root), 'utf8'));
  // Standard input and output belong to the command that follows.
  const { status } = spawnSync('npx', ['--yes', '--loglevel=warn', packageManager, 'install', '--frozen-lockfile'], {
    cwd: root,
    stdio: ['ignore', 2, 2],
    shell: process.platform === 'win32',
  });
  if (status !== 0) process.exit(status ?? 1);
  copyFileSync(lockfile, installed);
}
