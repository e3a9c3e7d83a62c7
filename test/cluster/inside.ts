import { deploy } from './deploy.ts';
import { isClusterUp, isInsideCluster, runInCluster } from './enter.ts';
import { startCluster } from './lifecycle.ts';

/**
 * For a program's main job. Inside the cluster it does the job. Outside it deploys the present code, to a cluster of
 * its own unless one is up, and runs the whole program again in there.
 */
export async function insideCluster(job: () => Promise<void>): Promise<void> {
  if (isInsideCluster()) return job();
  const ownCluster = (await isClusterUp()) ? undefined : await startCluster({ bare: true });
  try {
    await deploy();
    process.exitCode = await runInCluster(process.argv);
  } finally {
    await ownCluster?.stop();
  }
}
