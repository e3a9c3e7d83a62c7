import type { IncomingMessage } from 'node:http';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { decodeStatus, type AgentStatus } from '@configmapset/protocol';
import type { Settings } from './settings.ts';

// An `import` would read every export, and so load a WebSocket client that costs megabytes.
const { get } = process.getBuiltinModule('node:http');

const POLL_MS = 20;
/** For an agent that hangs. */
const PATIENCE_MS = 120_000;

/**
 * The postStart hook of mode `single`, whose agent listens once it has the files or knows why not. If the hook fails,
 * kubelet stops the agent, and projects the volume again before its next start.
 */
export async function awaitFiles({ port, podUID }: Settings): Promise<void> {
  const signal = AbortSignal.timeout(PATIENCE_MS);
  while (!signal.aborted) {
    const status = await askStatus(port, signal).catch(() => undefined);
    // On the host's network, another pod's agent may have the port.
    if (status?.podUID === podUID) return status.revision ? undefined : fail(status.error);
    await sleep(POLL_MS);
  }
  fail(`its agent has not answered in ${PATIENCE_MS / 1000} s`);
}

function fail(cause: string | undefined): void {
  process.stderr.write(`configmapset-agent: the pod has no files: ${cause}\n`);
  process.exitCode = 1;
}

async function askStatus(port: number | undefined, signal: AbortSignal): Promise<AgentStatus> {
  const response = await new Promise<IncomingMessage>((resolve, reject) => {
    get({ host: '127.0.0.1', port, path: '/status', agent: false, signal }, resolve).on('error', reject);
  });
  return decodeStatus(await text(response));
}
