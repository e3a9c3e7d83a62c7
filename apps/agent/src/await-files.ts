import type { IncomingMessage } from 'node:http';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { decodeStatus } from '@configmapset/protocol';
import type { Settings } from './settings.ts';

// An `import` would read every export, and so load a WebSocket client that costs megabytes.
const { get } = process.getBuiltinModule('node:http');

const POLL_MS = 20;
/** For an agent that hangs. One that cannot get its files exits, which ends this process with its container. */
const PATIENCE_MS = 120_000;

/** The postStart hook of mode `single`, whose agent listens only once the app can start. */
export async function awaitFiles({ port, podUID }: Settings): Promise<void> {
  const signal = AbortSignal.timeout(PATIENCE_MS);
  while (!signal.aborted) {
    // On the host's network, another pod's agent may have the port.
    if ((await askPodUID(port, signal).catch(() => undefined)) === podUID) return;
    await sleep(POLL_MS);
  }
  process.stderr.write(
    `configmapset-agent: the pod has no files after ${PATIENCE_MS / 1000} s. See the agent's log.\n`,
  );
  process.exitCode = 1;
}

async function askPodUID(port: number | undefined, signal: AbortSignal): Promise<string> {
  const response = await new Promise<IncomingMessage>((resolve, reject) => {
    get({ host: '127.0.0.1', port, path: '/status', agent: false, signal }, resolve).on('error', reject);
  });
  return decodeStatus(await text(response)).podUID;
}
