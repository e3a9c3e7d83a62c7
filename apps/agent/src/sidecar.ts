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
  if (settings.mode === 'single') await requireFiles(agent, settings);
  await startServing(agent, settings);
}

/** Resolves once the app can start. Exits where that needs a new projection, which kubelet makes before the next start. */
async function requireFiles(agent: Agent, { set }: Settings): Promise<void> {
  const { promise, resolve } = Promise.withResolvers<void>();
  const onStatus = (status: AgentStatus): void => {
    if (agent.appMayRun && status.revision) return resolve();
    if (status.error === undefined) return;
    createStatusLog(set)(status);
    process.exit(1);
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
