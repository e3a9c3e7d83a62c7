import type { AgentStatus } from '@configmapset/protocol';
import { Agent } from './agent.ts';
import type { Settings } from './settings.ts';
import { exitOnTermination } from './termination.ts';

/** Longer than kubelet takes to project a volume again unasked. */
const JOB_PATIENCE_MS = 120_000;

/** The usual run ends sooner, and never loads the watcher or the server. */
const QUIET_MS = 100;

/** The modes `init` and `job`: exits with 0 once the app can start. */
export async function writeFirstFiles(settings: Settings): Promise<void> {
  // An exit code of 0 would start the app without its files.
  exitOnTermination(1);
  const agent = new Agent(settings);
  let attending = false;
  const waiting = setTimeout(() => {
    attending = true;
    void import('./sidecar.ts').then(({ startServing }) => startServing(agent, settings)).catch(giveUp);
  }, QUIET_MS);

  const finished = Promise.withResolvers<void>();
  let stalled: NodeJS.Timeout | undefined;
  const onStatus = (status: AgentStatus): void => {
    const stuck = status.error !== undefined;
    // After a reboot the pod has files already. The app starts on those, and the sidecar takes the target from there.
    if (status.phase === 'Applied' || (stuck && status.revision)) finished.resolve();
    else if (settings.mode === 'job' && status.phase === 'Failed') giveUp(status.error);
    else if (settings.mode === 'job' && stuck) stalled ??= setTimeout(runOutOfPatience, JOB_PATIENCE_MS);
  };
  const runOutOfPatience = (): void => {
    stalled = undefined;
    const { error } = agent.status;
    if (error) giveUp(`${error} (still, after ${JOB_PATIENCE_MS / 1000} s). See the status of the ConfigMapSet.`);
  };
  agent.look();
  agent.subscribe(onStatus);
  onStatus(agent.status);

  await finished.promise;
  clearTimeout(waiting);
  if (!attending) (await import('./log.ts')).createStatusLog(settings.set)(agent.status);
  process.exit(0);
}

function giveUp(cause: unknown): never {
  process.stderr.write(
    `configmapset-agent: the pod has no files: ${cause instanceof Error ? cause.message : String(cause)}\n`,
  );
  process.exit(1);
}
