// The process that a cluster lives and dies with. It holds the lock and the namespaces, and cleans up after them.
// It ends the cluster when the process that started it goes away, however that happens, unless told to keep it.
import { once } from 'node:events';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { execa, sendMessage } from 'execa';
import { createCgroups, removeCgroups, thawCgroups } from './cgroups.ts';
import type { Pids } from './enter.ts';
import { logsDir, pidsFile } from './layout.ts';
import { type Shape, shapeFile } from './shape.ts';

const ended = Promise.withResolvers<unknown>();
for (const signal of ['SIGTERM', 'SIGINT', 'SIGHUP']) process.on(signal, ended.resolve);
process.on('disconnect', ended.resolve);
process.on('message', () => {
  process.off('disconnect', ended.resolve);
  process.disconnect?.();
});

try {
  rmSync(pidsFile, { force: true });
  rmSync(logsDir, { recursive: true, force: true });
  mkdirSync(logsDir);
  await removeCgroups();
  const shape = JSON.parse(process.argv[2] ?? '') as Shape;
  writeFileSync(shapeFile, JSON.stringify(shape));
  createCgroups(shape.nodes);
  await holdNamespaces();
} catch (error) {
  if (process.connected) await sendMessage({ error: error instanceof Error ? error.message : String(error) });
} finally {
  rmSync(pidsFile, { force: true });
  await removeCgroups();
}
process.exit();

/**
 * PID 1 of the namespaces lasts as long as `cat`, which lasts as long as our pipe to it: even if we are killed,
 * the kernel then ends every process of the cluster, and its mounts and network go with them.
 */
async function holdNamespaces(): Promise<void> {
  const init = execa({
    buffer: { stdout: false },
  })`unshare --net --mount --pid --uts --ipc --fork --kill-child --mount-proc tini-static -- cat`;
  init.stdin.write('\n');
  await Promise.race([once(init.stdout, 'data'), init]);
  writeFileSync(pidsFile, JSON.stringify({ keeper: process.pid, namespaces: Number(init.pid) } satisfies Pids));
  if (process.connected) await sendMessage({});
  await Promise.race([ended.promise, init]);
  init.stdin.end();
  thawCgroups();
  await init;
}
