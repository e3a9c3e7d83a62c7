import { sourcePath, type AgentStatus } from '@configmapset/protocol';
import { Agent } from './agent.ts';
import { createStatusLog } from './log.ts';
import { boundZombies } from './reaper.ts';
import { agentRoutes } from './routes.ts';
import { serve } from './server.ts';
import type { Settings } from './settings.ts';
import { exitOnTermination } from './termination.ts';
import { watchDirectories } from './watch.ts';

export async function runSidecar(settings: Settings): Promise<void> {
  exitOnTermination(0);
  boundZombies();
  const agent = new Agent(settings);
  agent.look();
  if (settings.mode === 'single') await firstOutcome(agent);
  await startServing(agent, settings);
}

/**
 * Resolves once the app can start, or that needs a new projection. The agent must not exit then, but leave it to its
 * postStart hook to fail: kubelet may take a sidecar that has just exited for one that runs, and start the app.
 */
async function firstOutcome(agent: Agent): Promise<void> {
  const { promise, resolve } = Promise.withResolvers<void>();
  const onStatus = ({ revision, error }: AgentStatus): void => {
    if ((agent.appMayRun && revision) || error !== undefined) resolve();
  };
  const unsubscribe = agent.subscribe(onStatus);
  onStatus(agent.status);
  await promise;
  unsubscribe();
}

/** Has the agent follow its mounted directory, and tell its status through the log and its routes. */
export async function startServing(agent: Agent, settings: Settings): Promise<void> {
  const { set, port, configPath, sharePath, delivery } = settings;
  const log = createStatusLog(set);
  log(agent.status);
  agent.subscribe(log);
  if (port) await serve({ port }, agentRoutes(agent));
  const overlays = (delivery?.sources ?? []).flatMap(({ overlay }, index) =>
    overlay ? sourcePath(sharePath, index) : [],
  );
  watchDirectories([configPath, ...overlays], () => agent.look());
}
